#include "support/files.hpp"

#include <algorithm>
#include <chrono>
#include <random>
#include <string>
#include <system_error>

namespace gamechest {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUnfinishedExtension = ".part";
constexpr auto kLongestWrite = std::chrono::minutes(30);

}  // namespace

FileBytes::FileBytes(const fs::path& path)
    : file_(std::make_shared<const platform::File>(path, platform::File::kRead)),
      size_(file_->size()) {}

std::vector<std::uint8_t> FileBytes::read(std::size_t offset, std::size_t count) const {
  offset = std::min(offset, size_);
  count = std::min(count, size_ - offset);
  if (in_memory_) return {in_memory_->data() + offset, in_memory_->data() + offset + count};
  std::vector<std::uint8_t> bytes(count);
  std::size_t filled = 0;
  while (filled < count) {
    const std::size_t got = file_->read_some(offset + filled, std::span(bytes).subspan(filled));
    if (got == 0) break;
    filled += got;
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
  platform::File file(unfinished, platform::File::kCreate);
  try {
    while (!bytes.empty()) bytes = bytes.subspan(file.write_some(bytes));
    file.close();
    platform::replace_file(unfinished, path);
  } catch (...) {
    std::error_code ignored;
    fs::remove(unfinished, ignored);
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
