// Where the pieces of a half's placements stand, as masks over 64 placements at a time.
#pragma once

#include <span>
#include <vector>

#include "support/isa.hpp"
#include "tablebase/index/planes.hpp"

namespace gamechest {

// Indexed by bit as the other side sees the board. Nothing stands at kOffBoard.
struct WordSquares {
  Word present;
  Word pieces[kOffBoard + 1];
  Word kings[kOffBoard + 1];

  // The placements against which the other side's jump captures.
  Word open(Hop hop) const { return pieces[hop.over] & ~pieces[hop.to]; }

  // Those that leave room for the other side's pieces.
  Word apart_from(Bitboard others) const {
    Word apart = present;
    for (; others; others &= others - 1) apart &= ~pieces[lowest_bit(others)];
    return apart;
  }
};

struct HalfSquares final : Cached {
  explicit HalfSquares(const std::vector<Placement>& listed);

  std::size_t bytes() const override { return bytes_in(placements, words); }

  CachedList<Placement> placements;
  CachedList<WordSquares> words;  // Padded to whole strips.
};

// Sets each placement of `rows` against some columns of the other side. Each result has `words`
// words for each row, and is left out if it is null.
struct Contacts {
  Movement movement;
  const WordSquares* columns;
  std::size_t words;  // 1, or kWordsInBroadRow.
  std::span<const Placement> rows;

  Word* apart = nullptr;            // The placements don't overlap, and so are a position.
  Word* row_captures = nullptr;     // The row's side has a capture, if it is to move.
  Word* column_captures = nullptr;  // The same for the column's side.
  Word* row_steps = nullptr;        // The row's side has a step.
};

GAMECHEST_DECLARE_PER_ISA(void find_contacts(const Contacts&);)

}  // namespace gamechest
