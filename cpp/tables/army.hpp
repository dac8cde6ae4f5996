// One side's pieces on their own, always seen as if that side were Black.
#pragma once

#include <array>

#include "games/board.hpp"

namespace gamechest {

struct Army {
  Squares pieces;
  Squares kings;

  Squares men() const { return pieces ^ kings; }
  Army without(Squares lost) const { return {pieces & ~lost, kings & ~lost}; }
};

inline Army movers_of(const Board& board) {
  const Army army{board.own, board.own & board.kings};
  return board.turn == kBlack ? army : Army{turned(army.pieces), turned(army.kings)};
}

inline Army waiters_of(const Board& board) {
  return movers_of({board.other, board.own, board.kings, !board.turn});
}

inline Board board_of_armies(Army movers, Army waiters) {
  return {movers.pieces, turned(waiters.pieces), movers.kings | turned(waiters.kings), kBlack};
}

// The bit one step on in each direction, or kOffBoard, from where every step stays off the board.
inline constexpr int kOffBoard = 32;
inline constexpr auto kNextBit = [] {
  std::array<std::array<std::uint8_t, 4>, 33> next{};
  for (int direction = 0; direction < 4; ++direction) {
    const Squares with_neighbour = with_room(Direction(direction), 1);
    for (int bit = 0; bit <= kOffBoard; ++bit) {
      const bool on_board = bit < kOffBoard && with_neighbour >> bit & 1;
      next[bit][direction] = on_board ? (bit + kRotation[direction]) & 31 : kOffBoard;
    }
  }
  return next;
}();

// How the pieces of an army move when nothing but their own side is in the way.
struct Movement {
  Squares crowning;
  unsigned man_directions;

  bool allows(bool king, int direction) const { return king || man_directions >> direction & 1; }

  Army moved(Army army, int from, int to) const {
    const Squares origin = Squares{1} << from, target = Squares{1} << to;
    const Squares arriving_king = army.kings & origin ? target : target & crowning;
    return {(army.pieces ^ origin) | target, (army.kings & ~origin) | arriving_king};
  }

  // Calls `visit(from, over, to)` for each way to go `Length` squares: 1 to step and 2 to jump.
  template <int Length, class Visit>
  void for_each_move(Army army, Visit&& visit) const {
    for_each_direction([&]<Direction D> {
      const Squares free = ~army.pieces;
      Squares able = allows(false, D) ? army.pieces : army.kings;
      able &= Length == 1 ? step_origins<D>(free) : jump_origins<D>(free, free);
      for (; able; able &= able - 1) {
        const int from = lowest_bit(able);
        visit(from, (from + kRotation[D]) & 31, (from + Length * kRotation[D]) & 31);
      }
    });
  }
};

}  // namespace gamechest
