// Version 2 of WDL files. A stored subslice is cut into tiles of 64 movers by 64 opponents, and
// each is coded on its own, so that a probe decodes little. They share the odds of one model.
//
// The subslice's first page is its model. Each other page has up to 256 tiles:
//
//   | a number for each tile, seven bits to a byte | the tiles' streams |
//
// A number below 3 is the symbol of all the tile's stored positions. Any other is 3 more than the
// length of its stream.
#pragma once

#include "support/control.hpp"
#include "tablebase/format/range_coder.hpp"
#include "tablebase/format/stored_sides.hpp"

namespace gamechest {

inline constexpr std::size_t kTilesInPage = 256;

// Tiles are numbered strip by strip, and within a strip in reading order.
inline std::size_t tiles_in(const PlaneShape& shape) { return shape.words() / kWordBits; }
inline std::size_t tile_of(const PlaneShape& shape, std::uint32_t mover, std::uint32_t opponent) {
  const std::size_t word = mover / kWordBits, words = shape.strips.words;
  return (word / kWordsInBroadRow * (shape.rows / kWordBits) + opponent / kWordBits) * words +
         word % kWordsInBroadRow;
}
inline std::size_t tile_pages_in(const PlaneShape& shape) {
  return 1 + (tiles_in(shape) + kTilesInPage - 1) / kTilesInPage;
}

// What a position that isn't stored holds has no meaning.
using Tile = std::array<RowBits, kWordBits>;

// Any bytes make some model.
struct TileModel final : Cached {
  static constexpr std::size_t kContexts = 2 * 27 * 11 + 16 * 3;

  explicit TileModel(ByteView page);
  std::size_t bytes() const override { return sizeof(*this); }

  unsigned usual[2];  // The commonest symbol of quiet positions, and of threatened ones.
  SymbolOdds odds[kContexts];
};

// Any bytes make some page.
class TilePage final : public Cached {
 public:
  TilePage(const PlaneShape& shape, std::size_t page, Bytes bytes);
  std::size_t bytes() const override { return sizeof(*this) + bytes_.capacity(); }

  // The symbol of all the tile's stored positions, or 3 if they differ.
  unsigned only_symbol(std::size_t tile) const { return starts_[tile % kTilesInPage] & 3; }
  ByteView stream(std::size_t tile) const {
    const std::size_t first = starts_[tile % kTilesInPage] >> 2;
    return ByteView(bytes_).subspan(first, (starts_[tile % kTilesInPage + 1] >> 2) - first);
  }

 private:
  Bytes bytes_;
  std::uint32_t starts_[kTilesInPage + 1] = {};  // Times 4, plus `only_symbol`.
};

// A symbol is the number of planes that a position is in.
constexpr Outcome outcome_of_symbol(unsigned symbol) { return Outcome(1 - int(symbol)); }

std::vector<Bytes> encode_tiles(const StoredSides& sides, const Planes& planes,
                                const Control& control);

// Adds the stored positions to planes in which they are clear.
void decode_tiles(const StoredSides& sides, std::vector<Bytes> pages, Planes& planes,
                  const Control& control);

// The tile that holds a position.
Tile decode_tile(const StoredSides& sides, const TileModel& model, ByteView stream,
                 std::uint32_t mover, std::uint32_t opponent);

}  // namespace gamechest
