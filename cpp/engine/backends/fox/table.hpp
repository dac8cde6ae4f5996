// The value of every position of Fox and Geese.
#pragma once

#include <array>
#include <memory>

#include "games/fox/rules.hpp"

namespace gamechest {

// One byte scores a position for the fox, so that the fox takes the highest and the geese the
// lowest, and each side hurries to win and delays a loss:
//
//     0, 1, 2 ...        the geese win in that many plies
//     ... 253, 254, 255  the fox wins in ... 2, 1, 0 plies
//
// A placing of the geese has a byte for each of the fox's squares, and all 32 are settled together.
class FoxTable {
 public:
  FoxTable();

  // The board has four geese and one fox.
  TableValue value(const Board& board) const;

 private:
  using Scores = std::array<std::uint8_t, 32>;  // By the fox's bit.
  using Entry = std::array<Scores, 2>;          // By the side to move.

  void settle(std::uint32_t numbered_geese);

  std::unique_ptr<Entry[]> entries_;
};

}  // namespace gamechest
