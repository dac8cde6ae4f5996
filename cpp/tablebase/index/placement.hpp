// One side's pieces on their own, always seen as if that side were Black.
#pragma once

#include "games/draughts/rules/movement.hpp"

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

// The placement after the piece on one bit has gone to another.
inline Placement moved(const Movement& movement, Placement placement, int from, int to) {
  const Bitboard origin = Bitboard{1} << from, target = Bitboard{1} << to;
  return {(placement.pieces ^ origin) | target,
          (placement.kings & ~origin) | movement.arriving_king(placement.kings, origin, target)};
}

// Calls `visit(from, to)`, with bit numbers, for each step that the side's own pieces leave open.
template <class Visit>
void for_each_step(const Movement& movement, Placement placement, Visit&& visit) {
  for_each_direction([&]<Direction D> {
    Bitboard able = movement.facing(D, placement.pieces, placement.kings);
    for (able &= step_origins<D>(~placement.pieces); able; able &= able - 1) {
      visit(lowest_bit(able), kNextBit[lowest_bit(able)][D]);
    }
  });
}

// Calls `visit(from, hop)` for each jump that the side's own pieces leave open, and so that is a
// capture against some opponent.
template <class Visit>
void for_each_hop(const Movement& movement, Placement placement, Visit&& visit) {
  for_each_direction([&]<Direction D> {
    Bitboard able = movement.facing(D, placement.pieces, placement.kings);
    for (able &= jump_origins<D>(~placement.pieces, ~placement.pieces); able; able &= able - 1) {
      visit(lowest_bit(able), kHops[lowest_bit(able)][D]);
    }
  });
}

}  // namespace gamechest
