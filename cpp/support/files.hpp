// Reading parts of a file, and writing one so that it appears whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "support/platform.hpp"

namespace gamechest {

// A file's contents, on disk or in memory. Safe to share between threads.
//
// It reads rather than maps, because a mapped file that another program cuts short, as `cp` does
// before it overwrites one, kills the process with SIGBUS. Windows would not let it be replaced.
class FileBytes {
 public:
  using InMemory = std::shared_ptr<const std::vector<std::uint8_t>>;

  // Throws std::system_error.
  explicit FileBytes(const std::filesystem::path& path);
  explicit FileBytes(InMemory bytes) : in_memory_(std::move(bytes)), size_(in_memory_->size()) {}

  // When it was opened.
  std::size_t size() const { return size_; }

  // Fewer than `count` bytes if the file ends before that. Throws std::system_error.
  std::vector<std::uint8_t> read(std::size_t offset, std::size_t count) const;

 private:
  InMemory in_memory_;
  std::shared_ptr<const platform::File> file_;
  std::size_t size_ = 0;
};

// Throws std::system_error.
void write_file_atomically(const std::filesystem::path& path, std::span<const std::uint8_t> bytes);

// Removes what writers that were killed have left in a folder.
void remove_abandoned_writes(const std::filesystem::path& folder);

}  // namespace gamechest
