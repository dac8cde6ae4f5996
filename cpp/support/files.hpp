// Reading a file through a memory map, and writing one so that it appears whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

namespace gamechest {

// Bytes that stay valid while `owner` lives.
struct SharedBytes {
  std::shared_ptr<const void> owner;
  std::span<const std::uint8_t> bytes;
};

// Both throw std::system_error.
SharedBytes map_file(const std::filesystem::path& path);
void write_file_atomically(const std::filesystem::path& path, std::span<const std::uint8_t> bytes);

// Removes what writers that were killed have left in a folder.
void remove_abandoned_writes(const std::filesystem::path& folder);

}  // namespace gamechest
