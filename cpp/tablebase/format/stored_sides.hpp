// Which positions of a stored subslice are written down: all that exist and have no capture due.
#pragma once

#include "tablebase/index/half_squares.hpp"

namespace gamechest {

struct StoredSides {
  Movement movement;
  std::shared_ptr<const HalfSquares> movers, opponents;

  SubsliceShape shape() const { return {movers->placements.size(), opponents->placements.size()}; }

  // Writes `words` words, from that of the movers on, for each of so many rows, but for padding.
  // A position is threatened if the opponent could capture were it to move.
  void find(std::size_t word, std::size_t words, std::size_t top, std::size_t rows, Word* stored,
            Word* threatened) const {
    rows = std::min(rows, opponents->placements.size() - top);
    const auto due = std::make_unique_for_overwrite<Word[]>(rows * words);
    GAMECHEST_DISPATCH(find_contacts({movement, &movers->words[word], words,
                                      std::span(opponents->placements).subspan(top, rows), stored,
                                      threatened, due.get()}));
    for (std::size_t at = 0; at < rows * words; ++at) stored[at] &= ~due[at];
  }
};

}  // namespace gamechest
