// The races across the board, in which men hop over one another and nothing is captured.
#pragma once

#include <string_view>

#include "games/draughts/rules/movement.hpp"

namespace gamechest {

struct HoppityVariant {
  static constexpr std::string_view kId = "hoppity-scoot";
  static constexpr Bitboard kStart = squares({1, 2, 5, 6, 9, 13});
};

struct PyramidsVariant {
  static constexpr std::string_view kId = "shifting-pyramids";
  static constexpr Bitboard kStart = squares({1, 2, 3, 4, 6, 7, 8, 10, 11, 15});
};

// The squares that one hop, over any piece, leads to from a set.
constexpr Bitboard hopped(Bitboard from, Bitboard occupied) {
  Bitboard landings = 0;
  for_each_direction(
      [&]<Direction D> { landings |= shifted<D>(from & jump_origins<D>(occupied, ~occupied), 2); });
  return landings;
}

// The squares that chains of hops lead to.
constexpr Bitboard hop_landings(Bitboard from, Bitboard occupied) {
  Bitboard reached = 0;
  for (Bitboard fresh = from; fresh; reached |= fresh) fresh = hopped(fresh, occupied) & ~reached;
  return reached;
}

// Where the man on `from`, which is one of `occupied`, may go by a step or a chain of hops.
constexpr Bitboard hopping_targets(Bitboard from, Bitboard occupied) {
  return hop_landings(from, occupied) | (neighbours(from) & ~occupied);
}

template <class V>
struct Hopping : WithoutCaptures {
  using Variant = V;

  static constexpr std::string_view kId = V::kId;
  static constexpr std::string_view kManName = "man";
  static constexpr JumpRule kJumpRule = JumpRule::kHopsOverAny;

  // Whether the opponent's men help to fill a goal.
  bool full_goal = false;

  static constexpr Board start(Colour first = kBlack) {
    return Board::from_colours(V::kStart, turned(V::kStart), 0, first);
  }

  static constexpr Movement movement(Colour) { return {0, kEveryWay}; }

  static constexpr Bitboard goal(Colour colour) {
    return colour == kBlack ? turned(V::kStart) : V::kStart;
  }

  // Whether a side with these men has won the race.
  constexpr bool has_arrived(Colour colour, Bitboard men, Bitboard occupied) const {
    return (goal(colour) & men) && !(goal(colour) & ~(full_goal ? occupied : men));
  }

  constexpr bool mover_has_arrived(const Board& board) const {
    return has_arrived(board.turn, board.own, board.occupied());
  }

  constexpr bool opponent_has_arrived(const Board& board) const {
    return has_arrived(!board.turn, board.other, board.occupied());
  }

  constexpr bool race_is_over(const Board& board) const {
    return opponent_has_arrived(board) || mover_has_arrived(board);
  }

  void generate(const Board& board, Moves& moves) const {
    moves.clear();
    if (race_is_over(board)) return;
    for (Bitboard men = board.own; men; men &= men - 1) {
      Bitboard targets = hopping_targets(lowest(men), board.occupied());
      for (; targets; targets &= targets - 1) moves.push({lowest(men), lowest(targets), 0});
    }
  }

  // If both sides have arrived, the one that moved last wins.
  constexpr Outcome final_outcome(const Board& board) const {
    return mover_has_arrived(board) && !opponent_has_arrived(board) ? Outcome::kWin
                                                                    : Outcome::kLoss;
  }

  // Every move can be undone.
  static constexpr bool makes_progress(const Board&, const Move&) { return false; }
};

using HoppityScoot = Hopping<HoppityVariant>;
using ShiftingPyramids = Hopping<PyramidsVariant>;

static_assert(Game<HoppityScoot>);

}  // namespace gamechest
