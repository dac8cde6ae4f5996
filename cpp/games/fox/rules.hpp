// Fox and Geese. The geese are Black and the fox is White; neither is a king.
#pragma once

#include <string_view>

#include "games/draughts/geometry/board.hpp"

namespace gamechest {

struct FoxAndGeese {
  using State = Board;
  using Move = BoardMove;
  using Moves = BoardMoves;

  static constexpr std::string_view kId = "fox-and-geese";
  static constexpr int kRulesVersion = 1;
  static constexpr std::string_view kManName = "goose";
  static constexpr JumpRule kJumpRule = JumpRule::kNoJumps;

  // Where the geese start, and where the fox wins.
  static constexpr Bitboard kTopRow = squares({1, 2, 3, 4});

  static constexpr Board start(Colour first = kWhite, int fox = 29) {
    return Board::from_colours(kTopRow, square(fox), 0, first);
  }

  static constexpr bool fox_is_through(const Board& board) { return board.white() & kTopRow; }

  static constexpr bool may_face(const Board& board, Bitboard, Direction direction) {
    return board.turn == kWhite || direction <= kDownRight;
  }

  static void generate(const Board& board, Moves& moves) {
    moves.clear();
    if (fox_is_through(board)) return;
    for_each_direction([&]<Direction D> {
      if (!may_face(board, board.own, D)) return;
      Bitboard movers = board.own & step_origins<D>(board.empty());
      for (; movers; movers &= movers - 1) {
        moves.push({lowest(movers), shifted<D>(lowest(movers)), 0});
      }
    });
  }

  static constexpr Board after(const Board& board, const Move& move) {
    GAMECHEST_CHECK((move.from & board.own) && (move.to & board.empty()));
    return {board.other, board.own ^ move.from ^ move.to, 0, !board.turn};
  }

  static constexpr Outcome final_outcome(const Board& board) {
    return fox_is_through(board) && board.turn == kWhite ? Outcome::kWin : Outcome::kLoss;
  }

  // The geese never go back, so no position repeats.
  static constexpr Outcome endless_outcome(const Board&) { return Outcome::kDraw; }
};

static_assert(Game<FoxAndGeese>);

}  // namespace gamechest
