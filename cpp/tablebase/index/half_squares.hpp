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
  // The directions in which a piece's own side leaves it room to jump, and to be jumped. Each byte
  // is four times the piece's bit, plus a bit for each of two directions.
  struct Room {
    std::uint8_t jumping[2], exposed[2];
  };

  HalfSquares(const Movement& movement, const std::vector<Placement>& listed);

  std::size_t bytes() const override { return bytes_in(placements, words, rooms); }

  CachedList<Placement> placements;
  CachedList<WordSquares> words;  // Padded to whole strips.
  CachedList<Room> rooms;         // For each piece of each placement.
};

// Sets `count` placements of `rows`, from `top` on, against some columns of the other side. Each
// result has `words` words for each row, and is left out if it is null. A side is free if the
// placements don't overlap and, were it to move, it would have no capture.
struct Contacts {
  Movement movement;
  const WordSquares* columns;
  std::size_t words;  // 1, or kWordsInBroadRow.
  const HalfSquares& rows;
  std::size_t top, count;

  Word *row_free = nullptr, *column_free = nullptr;
  Word* row_captures = nullptr;     // It may be set where the placements overlap.
  Word* column_captures = nullptr;  // It is clear there.
  bool needs_step = false;          // Whether the row's side is free only if it has a step.
};

GAMECHEST_DECLARE_PER_ISA(void find_contacts(const Contacts&);)

}  // namespace gamechest
