#include "support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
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

}  // namespace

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

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
FileBytes::FileBytes(const fs::path& path)
    : file_(std::make_shared<const Descriptor>(path, O_RDONLY | O_NONBLOCK)) {
  struct stat status;
  if (fstat(file_->number(), &status) != 0) fail();
  if (!S_ISREG(status.st_mode)) fail(S_ISDIR(status.st_mode) ? EISDIR : EINVAL);
  size_ = std::size_t(status.st_size);
}

std::vector<std::uint8_t> FileBytes::read(std::size_t offset, std::size_t count) const {
  offset = std::min(offset, size_);
  count = std::min(count, size_ - offset);
  if (in_memory_) return {in_memory_->data() + offset, in_memory_->data() + offset + count};
  std::vector<std::uint8_t> bytes(count);
  std::size_t filled = 0;
  while (filled < count) {
    const ssize_t got =
        pread(file_->number(), &bytes[filled], count - filled, off_t(offset + filled));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail();
    if (got > 0) filled += std::size_t(got);
  }
  bytes.resize(filled);
  return bytes;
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
