// WDL files from version 2 on. A stored subslice is cut into tiles, and each is coded on its own,
// so that a probe decodes little. A page has up to 256 tiles:
//
//   | a number for each tile, seven bits to a byte | the tiles' streams |
//
// A number below 3 is the symbol of all the tile's stored positions. Any other is 3 more than the
// length of its stream. In version 2, a subslice has its model as a page before these.
#pragma once

#include "support/control.hpp"
#include "tablebase/format/range_tiles.hpp"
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
  return (tiles_in(shape) + kTilesInPage - 1) / kTilesInPage;
}
constexpr std::size_t model_pages_in(int version) { return version == 2; }

// Any bytes make some page.
class TilePage final : public Cached {
 public:
  TilePage(const PlaneShape& shape, std::size_t page, ByteView bytes);
  std::size_t bytes() const override { return sizeof(*this) + bytes_.capacity(); }

  // The symbol of all the tile's stored positions, or kMixed.
  unsigned only_symbol(std::size_t tile) const { return starts_[tile % kTilesInPage] & 3; }

  // Of a mixed tile. Only version 2 has a model.
  Tile decode(std::size_t tile, TileView view, const TileModel* model) const;

 private:
  Bytes bytes_;
  std::uint32_t starts_[kTilesInPage + 1] = {};  // Times 4, plus `only_symbol`.
};

std::vector<Bytes> encode_tiles(const StoredSides& sides, const Planes& planes,
                                const Control& control);

// Adds the stored positions to planes in which they are clear.
void decode_tiles(const StoredSides& sides, const std::vector<Bytes>& pages, int version,
                  Planes& planes, const Control& control);

// The tile that holds a position.
Tile decode_tile(const StoredSides& sides, const TilePage& page, const TileModel* model,
                 std::uint32_t mover, std::uint32_t opponent);

}  // namespace gamechest
