// A tile is 64 movers by 64 opponents of a stored subslice, and the least that a probe decodes.
#pragma once

#include "tablebase/index/planes.hpp"

namespace gamechest {

// What a position that isn't stored holds has no meaning.
using Tile = std::array<RowBits, kWordBits>;

// A symbol is the number of planes that a position is in.
constexpr Outcome outcome_of_symbol(unsigned symbol) { return Outcome(1 - int(symbol)); }

// In place of a symbol, for a tile whose stored positions differ.
inline constexpr unsigned kMixed = 3;

// A tile's part of what `StoredSides::find` gives: 64 words of each, which are `stride` apart.
struct TileView {
  const Word *stored, *threatened;
  std::size_t stride;

  // Threatened positions (kind 1) are so unlike quiet ones that they are coded apart.
  Word of_kind(unsigned kind, std::size_t row) const {
    return stored[row * stride] & (threatened[row * stride] ^ (Word{kind} - 1));
  }
};

}  // namespace gamechest
