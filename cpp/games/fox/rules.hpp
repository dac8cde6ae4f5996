// Fox and Geese. The geese are Black and the fox is White; neither is a king.
#pragma once

#include <string_view>

#include "games/draughts/rules/movement.hpp"

namespace gamechest {

struct FoxAndGeese : WithoutCaptures {
  static constexpr std::string_view kId = "fox-and-geese";
  static constexpr std::string_view kManName = "goose";
  static constexpr JumpRule kJumpRule = JumpRule::kNoJumps;

  // Where the geese start, and where the fox wins.
  static constexpr Bitboard kTopRow = squares({1, 2, 3, 4});

  static constexpr Board start(Colour first = kWhite) {
    return Board::from_colours(kTopRow, square(29), 0, first);
  }

  static constexpr bool fox_is_through(const Board& board) { return board.white() & kTopRow; }

  static constexpr Movement movement(Colour colour) {
    return {0, colour == kBlack ? kDownward : kEveryWay};
  }

  static void generate(const Board& board, Moves& moves) {
    moves.clear();
    if (fox_is_through(board)) return;
    std::array<Bitboard, 4> steppers;
    for_each_direction([&]<Direction D> {
      steppers[D] = movement(board.turn).facing(D, board.own, 0) & step_origins<D>(board.empty());
    });
    add_steps(steppers, moves);
  }

  static constexpr Outcome final_outcome(const Board& board) {
    return fox_is_through(board) && board.turn == kWhite ? Outcome::kWin : Outcome::kLoss;
  }

  // The geese never go back, so no position repeats.
  static constexpr bool makes_progress(const Board&, const Move&) { return true; }
};

static_assert(Game<FoxAndGeese>);

}  // namespace gamechest
