// One side's pieces on their own, always seen as if that side were Black.
#pragma once

#include <array>

#include "draughts/board.hpp"

namespace gamechest {

struct Placement {
  Bitboard pieces;
  Bitboard kings;

  Bitboard men() const { return pieces ^ kings; }
  Placement without(Bitboard lost) const { return {pieces & ~lost, kings & ~lost}; }
};

inline Placement movers_of(const Board& board) {
  const Placement placement{board.own, board.own & board.kings};
  return board.turn == kBlack ? placement
                              : Placement{turned(placement.pieces), turned(placement.kings)};
}

inline Placement opponents_of(const Board& board) {
  return movers_of({board.other, board.own, board.kings, !board.turn});
}

inline Board board_of_placements(Placement movers, Placement opponents) {
  return {movers.pieces, turned(opponents.pieces), movers.kings | turned(opponents.kings), kBlack};
}

// The bit one step on in each direction, or kOffBoard, from where every step stays off the board.
inline constexpr int kOffBoard = 32;
inline constexpr auto kNextBit = [] {
  std::array<std::array<std::uint8_t, 4>, 33> next{};
  for (int direction = 0; direction < 4; ++direction) {
    const Bitboard with_neighbour = with_room(Direction(direction), 1);
    for (int bit = 0; bit <= kOffBoard; ++bit) {
      const bool on_board = bit < kOffBoard && with_neighbour >> bit & 1;
      next[bit][direction] = on_board ? (bit + kRotation[direction]) & 31 : kOffBoard;
    }
  }
  return next;
}();

// How the pieces of a placement move when nothing but their own side is in the way.
struct Movement {
  Bitboard crowning;
  unsigned man_directions;

  bool allows(bool king, int direction) const { return king || man_directions >> direction & 1; }

  Placement moved(Placement placement, int from, int to) const {
    const Bitboard origin = Bitboard{1} << from, target = Bitboard{1} << to;
    const Bitboard arriving_king = placement.kings & origin ? target : target & crowning;
    return {(placement.pieces ^ origin) | target, (placement.kings & ~origin) | arriving_king};
  }

  // Calls `visit(from, over, to)` for each way to go `Length` squares: 1 to step and 2 to jump.
  template <int Length, class Visit>
  void for_each_move(Placement placement, Visit&& visit) const {
    for_each_direction([&]<Direction D> {
      const Bitboard free = ~placement.pieces;
      Bitboard able = allows(false, D) ? placement.pieces : placement.kings;
      able &= Length == 1 ? step_origins<D>(free) : jump_origins<D>(free, free);
      for (; able; able &= able - 1) {
        const int from = lowest_bit(able);
        visit(from, (from + kRotation[D]) & 31, (from + Length * kRotation[D]) & 31);
      }
    });
  }
};

}  // namespace gamechest
