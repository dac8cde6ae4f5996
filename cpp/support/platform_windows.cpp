#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <algorithm>
#include <string>
#include <system_error>
#include <utility>

#include "support/platform.hpp"

namespace gamechest::platform {
namespace {

constexpr std::size_t kLargestTransfer = 1 << 30;

// Windows won't replace a file that is open. Tables are never mapped, and a reader holds one only
// while it decodes it, so a writer waits for that.
constexpr DWORD kMillisecondsBetweenTries = 10;
constexpr int kTriesToReplace = 1000;

[[noreturn]] void fail(DWORD error = GetLastError()) {
  if (error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND) {
    throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory));
  }
  throw std::system_error(int(error), std::system_category());
}

HANDLE as_handle(std::intptr_t number) { return reinterpret_cast<HANDLE>(number); }

// Not _wgetenv, whose copy of the environment may be older than the process's.
std::wstring variable(const wchar_t* name) {
  std::wstring value(GetEnvironmentVariableW(name, nullptr, 0), L'\0');
  value.resize(GetEnvironmentVariableW(name, value.data(), DWORD(value.size())));
  return value;
}

}  // namespace

File::File(const std::filesystem::path& path, Mode mode) {
  const HANDLE handle =
      CreateFileW(path.c_str(), mode == kRead ? GENERIC_READ : GENERIC_WRITE,
                  FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                  mode == kRead ? OPEN_EXISTING : CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (handle == INVALID_HANDLE_VALUE) fail();
  LARGE_INTEGER size;
  if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileSizeEx(handle, &size)) {
    CloseHandle(handle);
    fail(ERROR_INVALID_PARAMETER);
  }
  handle_ = reinterpret_cast<std::intptr_t>(handle);
  size_ = std::size_t(size.QuadPart);
}

File::~File() {
  if (handle_ != kClosed) CloseHandle(as_handle(handle_));
}

std::size_t File::read_some(std::size_t offset, std::span<std::uint8_t> bytes) const {
  OVERLAPPED place{};
  place.Offset = DWORD(offset);
  place.OffsetHigh = DWORD(std::uint64_t{offset} >> 32);
  DWORD done = 0;
  const auto wanted = DWORD(std::min(bytes.size(), kLargestTransfer));
  if (ReadFile(as_handle(handle_), bytes.data(), wanted, &done, &place)) return done;
  if (GetLastError() != ERROR_HANDLE_EOF) fail();
  return 0;
}

std::size_t File::write_some(std::span<const std::uint8_t> bytes) {
  DWORD done = 0;
  const auto wanted = DWORD(std::min(bytes.size(), kLargestTransfer));
  if (!WriteFile(as_handle(handle_), bytes.data(), wanted, &done, nullptr)) fail();
  return done;
}

void File::close() {
  if (!CloseHandle(as_handle(std::exchange(handle_, kClosed)))) fail();
}

void replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  for (int tries = 1; !MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING); ++tries) {
    const DWORD error = GetLastError();
    const bool may_be_open = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION;
    if (!may_be_open || tries == kTriesToReplace) fail(error);
    Sleep(kMillisecondsBetweenTries);
  }
}

void* map_pages(std::size_t bytes, bool sparse) {
  return VirtualAlloc(nullptr, bytes, MEM_RESERVE | (sparse ? 0 : MEM_COMMIT), PAGE_READWRITE);
}

bool commit_pages(void* start, std::size_t bytes) {
  return VirtualAlloc(start, bytes, MEM_COMMIT, PAGE_READWRITE);
}

void unmap_pages(void* start, std::size_t) { VirtualFree(start, 0, MEM_RELEASE); }

// Large pages need a privilege that users seldom have.
void ask_for_huge_pages(void*, std::size_t) {}

void trim_heap() {}

std::size_t usable_memory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return std::size_t(status.ullTotalPhys);
}

bool on_fork(void (*)(), void (*)(), void (*)()) { return true; }

std::filesystem::path default_cache_folder() {
  const std::wstring chosen = variable(L"GAMECHEST_CACHE"), home = variable(L"USERPROFILE");
  if (chosen == L"~" || chosen.starts_with(L"~/") || chosen.starts_with(L"~\\")) {
    return home + chosen.substr(1);
  }
  if (!chosen.empty()) return chosen;
  const std::wstring local = variable(L"LOCALAPPDATA");
  return (local.empty() ? home + L"\\AppData\\Local" : local) + L"\\gamechest\\gamechest\\Cache";
}

}  // namespace gamechest::platform
#endif
