// All that the core asks of the operating system, from platform_posix.cpp or platform_windows.cpp.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

namespace gamechest::platform {

// An open file. Whatever fails throws std::system_error.
class File {
 public:
  enum Mode { kRead, kCreate };

  // Only a regular file can be read, and only a new one created.
  File(const std::filesystem::path& path, Mode mode);
  File(const File&) = delete;
  ~File();

  // When it was opened.
  std::size_t size() const { return size_; }

  // Both return how many bytes they managed. A read gives 0 only at the end, and may be made from
  // any thread.
  std::size_t read_some(std::size_t offset, std::span<std::uint8_t> bytes) const;
  std::size_t write_some(std::span<const std::uint8_t> bytes);

  // A network file system may report a failed write only here.
  void close();

 private:
  static constexpr std::intptr_t kClosed = -1;

  std::intptr_t handle_ = kClosed;
  std::size_t size_ = 0;
};

// Renames a file over another, which others may be reading.
void replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

// Pages of zeros, or null. With `sparse` they are only addresses, until they are committed.
void* map_pages(std::size_t bytes, bool sparse);
// Makes the pages that hold these bytes usable, or returns false. Windows counts them from now on,
// touched or not, against a limit that all programs share.
bool commit_pages(void* start, std::size_t bytes);
void unmap_pages(void* start, std::size_t bytes);
void ask_for_huge_pages(void* start, std::size_t bytes);

// Gives the system the pages that malloc holds free. glibc keeps all that lie between used ones.
void trim_heap();

// The bytes of memory that this machine has, or its container if that has less.
std::size_t usable_memory();

// As pthread_atfork, on a system that can fork. Always true, so that it can initialise a static.
bool on_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

// GAMECHEST_CACHE, or else the user's cache folder. Python and the C library both ask this.
std::filesystem::path default_cache_folder();

}  // namespace gamechest::platform
