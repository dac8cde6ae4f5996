// The CRC-32 of zlib and PNG.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace gamechest {

inline std::uint32_t crc32(std::span<const std::uint8_t> bytes) {
  // Table n gives the effect of a byte that has n more after it, so eight go at once.
  static constexpr auto kTables = [] {
    std::array<std::array<std::uint32_t, 256>, 8> tables{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t crc = byte;
      for (auto& table : tables) {
        for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
        table[byte] = crc;
      }
    }
    return tables;
  }();
  std::uint32_t crc = ~0u;
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    std::uint32_t next = 0;
    for (int at = 0; at < 8; ++at) {
      next ^= kTables[7 - at][bytes[at] ^ (at < 4 ? crc >> 8 * at & 255 : 0)];
    }
    crc = next;
  }
  for (const std::uint8_t byte : bytes) crc = crc >> 8 ^ kTables[0][(crc ^ byte) & 255];
  return ~crc;
}

}  // namespace gamechest
