#ifndef _WIN32
#include <fcntl.h>
#include <pthread.h>
#include <pwd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "support/platform.hpp"

namespace gamechest::platform {
namespace {

[[noreturn]] void fail(int error = errno) {
  throw std::system_error(error, std::generic_category());
}

// A build with checks faults, as Windows does, on a page that was not committed.
#ifdef GAMECHEST_CHECKS
constexpr bool kMustCommit = true;
#else
constexpr bool kMustCommit = false;
#endif

std::size_t despite_signals(auto&& transfer) {
  for (;;) {
    if (const ssize_t bytes = transfer(); bytes >= 0) return std::size_t(bytes);
    if (errno != EINTR) fail();
  }
}

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value ? value : "";
}

// With `~` or `~name` at its start replaced by that home folder, as a shell would.
std::string expanded(const std::string& path) {
  if (!path.starts_with('~')) return path;
  const std::string name = path.substr(1, path.find('/') - 1), rest = path.substr(1 + name.size());
  if (name.empty() && !variable("HOME").empty()) return variable("HOME") + rest;
  passwd entry, *found = nullptr;
  char room[16384];
  name.empty() ? getpwuid_r(getuid(), &entry, room, sizeof room, &found)
               : getpwnam_r(name.c_str(), &entry, room, sizeof room, &found);
  if (found) return found->pw_dir + rest;
  throw std::invalid_argument("the cache is in an unknown home folder: set GAMECHEST_CACHE");
}

}  // namespace

File::File(const std::filesystem::path& path, Mode mode) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const int flags = mode == kRead ? O_RDONLY | O_NONBLOCK : O_WRONLY | O_CREAT | O_EXCL;
  handle_ = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (handle_ < 0) fail();
  struct stat status;
  const int error = fstat(handle_, &status) != 0 ? errno
                    : S_ISREG(status.st_mode)    ? 0
                    : S_ISDIR(status.st_mode)    ? EISDIR
                                                 : EINVAL;
  if (error) {
    ::close(handle_);
    fail(error);
  }
  size_ = std::size_t(status.st_size);
}

File::~File() {
  if (handle_ != kClosed) ::close(handle_);
}

std::size_t File::read_some(std::size_t offset, std::span<std::uint8_t> bytes) const {
  return despite_signals([&] { return pread(handle_, bytes.data(), bytes.size(), off_t(offset)); });
}

std::size_t File::write_some(std::span<const std::uint8_t> bytes) {
  return despite_signals([&] { return write(handle_, bytes.data(), bytes.size()); });
}

void File::close() {
  if (::close(std::exchange(handle_, kClosed)) != 0) fail();
}

void replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::filesystem::rename(from, to);
}

void* map_pages(std::size_t bytes, bool sparse) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (sparse ? MAP_NORESERVE : 0);
  const int access = sparse && kMustCommit ? PROT_NONE : PROT_READ | PROT_WRITE;
  void* const start = mmap(nullptr, bytes, access, flags, -1, 0);
  return start == MAP_FAILED ? nullptr : start;
}

bool commit_pages(void* start, std::size_t bytes) {
  if (!kMustCommit) return true;
  const std::size_t before = reinterpret_cast<std::uintptr_t>(start) % sysconf(_SC_PAGESIZE);
  return mprotect(static_cast<char*>(start) - before, before + bytes, PROT_READ | PROT_WRITE) == 0;
}

void unmap_pages(void* start, std::size_t bytes) { munmap(start, bytes); }

void ask_for_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

void trim_heap() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

std::size_t usable_memory() {
  std::size_t most = std::size_t(sysconf(_SC_PHYS_PAGES)) * std::size_t(sysconf(_SC_PAGESIZE));
  // A container sees its own cgroup as the root. No limit is written as `max`, or a huge number.
  for (const char* name :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::size_t limit = 0; std::ifstream(name) >> limit && limit) most = std::min(most, limit);
  }
  return most;
}

bool on_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  pthread_atfork(before, in_parent, in_child);
  return true;
}

std::filesystem::path default_cache_folder() {
  if (const std::string chosen = variable("GAMECHEST_CACHE"); !chosen.empty()) {
    return expanded(chosen);
  }
  // The XDG specification says to ignore a relative path.
  if (const std::string xdg = variable("XDG_CACHE_HOME"); xdg.starts_with('/')) {
    return xdg + "/gamechest";
  }
#ifdef __APPLE__
  return expanded("~/Library/Caches/gamechest");
#else
  return expanded("~/.cache/gamechest");
#endif
}

}  // namespace gamechest::platform
#endif
