#include "support/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <random>
#include <string>
#include <system_error>
#include <utility>

namespace gamechest {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUnfinishedExtension = ".part";
constexpr auto kLongestWrite = std::chrono::minutes(30);

[[noreturn]] void fail(int error = errno) {
  throw std::system_error(error, std::generic_category());
}

class Descriptor {
 public:
  Descriptor(const fs::path& path, int flags)
      : number_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
    if (number_ < 0) fail();
  }
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  int number() const { return number_; }

  // A network file system may report a failed write only here.
  void close() {
    if (::close(std::exchange(number_, -1)) != 0) fail();
  }

 private:
  int number_;
};

}  // namespace

SharedBytes map_file(const fs::path& path) {
  const Descriptor file(path, O_RDONLY | O_NONBLOCK);
  struct stat status;
  if (fstat(file.number(), &status) != 0) fail();
  if (!S_ISREG(status.st_mode)) fail(S_ISDIR(status.st_mode) ? EISDIR : EINVAL);
  const auto size = std::size_t(status.st_size);
  if (size == 0) return {};
  void* const address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (address == MAP_FAILED) fail();
  return {std::shared_ptr<const void>(address, [size](void* mapped) { munmap(mapped, size); }),
          {static_cast<const std::uint8_t*>(address), size}};
}

// There is no fsync: a file that a power cut tears fails its checksums, and is built again.
void write_file_atomically(const fs::path& path, std::span<const std::uint8_t> bytes) {
  fs::create_directories(path.parent_path());
  std::random_device random;
  fs::path unfinished = path;
  unfinished.replace_extension(std::to_string(std::uint64_t{random()} << 32 | random()) +
                               kUnfinishedExtension);
  Descriptor file(unfinished, O_WRONLY | O_CREAT | O_EXCL);
  try {
    while (!bytes.empty()) {
      const ssize_t written = write(file.number(), bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) fail();
      if (written > 0) bytes = bytes.subspan(std::size_t(written));
    }
    file.close();
    fs::rename(unfinished, path);
  } catch (...) {
    unlink(unfinished.c_str());
    throw;
  }
}

void remove_abandoned_writes(const fs::path& folder) {
  std::error_code error, ignored;
  const auto long_ago = fs::file_time_type::clock::now() - kLongestWrite;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().extension() == kUnfinishedExtension &&
        entry->last_write_time(ignored) < long_ago) {
      fs::remove(entry->path(), ignored);
    }
  }
}

}  // namespace gamechest
