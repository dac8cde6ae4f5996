// The stream of a tile in version 2, which is only read. Each position is range-coded, with the
// odds that its subslice's model gives for the symbols above it and to its left.
#pragma once

#include "tablebase/format/bit_coders.hpp"
#include "tablebase/format/tile.hpp"

namespace gamechest {

// Any bytes make some model, and some tile.
class TileModel final : public Cached {
 public:
  explicit TileModel(ByteView page);
  std::size_t bytes() const override { return sizeof(*this); }

  Tile read(TileView view, ByteView stream) const;

 private:
  static constexpr unsigned kAboveStates = 27;  // The last three symbols in the column, in base 3.
  static constexpr unsigned kLeftStates = 11;   // The last two in the row, in base 4.
  static constexpr unsigned kFirstRowContext = 2 * kAboveStates * kLeftStates;
  static constexpr unsigned kContexts = kFirstRowContext + 16 * 3;

  unsigned usual_[2];  // The commonest symbol of quiet positions, and of threatened ones.
  std::array<std::uint16_t, 2> odds_[kContexts];  // Where symbols 1 and 2 begin.
};

}  // namespace gamechest
