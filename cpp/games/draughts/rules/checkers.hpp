// Checkers and its variants. A variant is a struct of constants, written for Black.
#pragma once

#include <algorithm>
#include <string_view>

#include "games/draughts/rules/movement.hpp"
#include "support/check.hpp"

namespace gamechest {

// Other variants derive from this and override what differs: see draughts/variants.hpp.
struct AmericanVariant {
  static constexpr std::string_view kId = "checkers";
  // Table files record it, so raising it sets the old ones aside.
  static constexpr int kRulesVersion = 1;
  static constexpr Bitboard kStart = squares({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
  static constexpr Bitboard kCrowning = squares({29, 30, 31, 32});
  static constexpr unsigned kManDirections = 1 << kDownLeft | 1 << kDownRight;
  // Of several jumps, only those that take the most pieces are legal.
  static constexpr bool kMustCaptureMost = false;
  // The side with no move, or no piece, wins.
  static constexpr bool kStuckSideWins = false;
  // The side with more pieces wins endless play, and wins even if it is the one that is stuck.
  static constexpr bool kSideAheadWins = false;
  // A match stalls after this many plies in a row that make no progress. A capture always does.
  static constexpr int kQuietPlyLimit = 80;
  static constexpr bool kManMoveIsProgress = true;
  // Whose trained network judges positions. A new variant borrows its parent's until it has one.
  static constexpr std::string_view kNetwork = kId;
};

template <class V>
struct Checkers {
  using Variant = V;
  using State = Board;
  using Move = BoardMove;
  using Moves = BoardMoves;

  static constexpr std::string_view kId = V::kId;
  static constexpr std::string_view kManName = "man";
  static constexpr JumpRule kJumpRule = JumpRule::kCapturesEnemy;
  static constexpr int kQuietPlyLimit = V::kQuietPlyLimit;

  template <Colour C>
  static constexpr Movement kMovement = Movement{V::kCrowning, V::kManDirections}.of(C);
  template <Colour C>
  static constexpr Bitboard kCrowning = kMovement<C>.crowning;
  template <Colour C, Direction D>
  static constexpr bool kManMayGo = kMovement<C>.allows(false, D);
  static constexpr bool kMenCanReturn = kMovement<kBlack>.men_can_return();

  static_assert(kMovement<kBlack>.crowning_ends_a_jump(), "a man may not jump on once crowned");
  static_assert(!(kMenCanReturn && V::kManMoveIsProgress), "progress must be irreversible");

  static constexpr Board start(Colour first = kBlack) {
    return Board::from_colours(V::kStart, turned(V::kStart), 0, first);
  }

  // The mover's pieces that may go in a direction.
  template <Colour C, Direction D>
  static constexpr Bitboard facing(const Board& board) {
    return kMovement<C>.facing(D, board.own, board.kings);
  }

  // Whether the mover's piece may go that way, if nothing is in its path.
  static constexpr bool may_face(const Board& board, Bitboard piece, Direction direction) {
    return kMovement<kBlack>.of(board.turn).allows(piece & board.kings, direction);
  }

  // The mover's pieces that can capture.
  template <Colour C>
  static constexpr Bitboard jumpers(const Board& board) {
    Bitboard found = 0;
    for_each_direction([&]<Direction D> {
      found |= facing<C, D>(board) & jump_origins<D>(board.other, board.empty());
    });
    return found;
  }

  static constexpr Bitboard jumpers(const Board& board) {
    return board.turn == kBlack ? jumpers<kBlack>(board) : jumpers<kWhite>(board);
  }

  // The mover's pieces that can step in each direction, whether or not a jump is due.
  template <Colour C>
  static constexpr std::array<Bitboard, 4> steppers(const Board& board) {
    std::array<Bitboard, 4> found{};
    for_each_direction(
        [&]<Direction D> { found[D] = facing<C, D>(board) & step_origins<D>(board.empty()); });
    return found;
  }

  static constexpr std::array<Bitboard, 4> steppers(const Board& board) {
    return board.turn == kBlack ? steppers<kBlack>(board) : steppers<kWhite>(board);
  }

  // Calls `visit(move)` for each move that captures nothing, whether or not a jump is due.
  template <Colour C, class Visit>
  [[gnu::always_inline]] static void for_each_step(const Board& board, Visit&& visit) {
    for_each_direction([&]<Direction D> {
      Bitboard movers = facing<C, D>(board) & step_origins<D>(board.empty());
      for (; movers; movers &= movers - 1) {
        visit(Move{lowest(movers), shifted<D>(lowest(movers)), 0});
      }
    });
  }

  // Appends the legal jumps of `pieces`, which are the board's `jumpers`, to an empty list.
  template <Colour C>
  static void generate_jumps(const Board& board, Bitboard pieces, Moves& moves) {
    GAMECHEST_CHECK(moves.empty() && pieces == jumpers<C>(board));
    for (; pieces; pieces &= pieces - 1) {
      const Bitboard from = lowest(pieces);
      const Move begun{from, from, 0};
      if (from & board.kings) {
        extend_jump<C, true>(begun, board.other, board.empty() | from, moves);
      } else {
        extend_jump<C, false>(begun, board.other, board.empty() | from, moves);
      }
    }
  }

  template <Colour C>
  static void generate(const Board& board, Moves& moves) {
    moves.clear();
    if (const Bitboard pieces = jumpers<C>(board)) return generate_jumps<C>(board, pieces, moves);
    for_each_step<C>(board, [&](const Move& move) { moves.push(move); });
  }

  static void generate(const Board& board, Moves& moves) {
    moves.clear();
    if (!board.other) return;
    board.turn == kBlack ? generate<kBlack>(board, moves) : generate<kWhite>(board, moves);
  }

  [[gnu::always_inline]] static constexpr Board after(const Board& board, const Move& move) {
    GAMECHEST_CHECK(count(move.from) == 1 && (move.from & board.own));
    GAMECHEST_CHECK(count(move.to) == 1 && (move.to & (board.empty() | move.from)));
    GAMECHEST_CHECK(!(move.captured & ~board.other));
    const Movement movement{board.turn == kBlack ? kCrowning<kBlack> : kCrowning<kWhite>, 0};
    const Bitboard arriving_king = movement.arriving_king(board.kings, move.from, move.to);
    return {board.other ^ move.captured, board.own ^ move.from ^ move.to,
            (board.kings & ~(move.from | move.captured)) | arriving_king, !board.turn};
  }

  static constexpr Outcome final_outcome(const Board& board) {
    // A set-up position can leave the mover as the only side with pieces.
    const bool mover_is_stuck = board.other || !board.own;
    if (V::kStuckSideWins) return mover_is_stuck ? Outcome::kWin : Outcome::kLoss;
    if (endless_outcome(board) == Outcome::kWin) return Outcome::kWin;
    return mover_is_stuck ? Outcome::kLoss : Outcome::kWin;
  }

  static constexpr Outcome endless_outcome(const Board& board) {
    if (!V::kSideAheadWins) return Outcome::kDraw;
    const int lead = count(board.own) - count(board.other);
    return Outcome((lead > 0) - (lead < 0));
  }

  // Whether the position before the move could come about again.
  static constexpr bool is_reversible(const Board& board, const Move& move) {
    if (move.captured) return false;
    if (move.from & board.kings) return true;
    if constexpr (!kMenCanReturn) return false;
    return board.turn == kBlack ? man_can_return<kBlack>(move) : man_can_return<kWhite>(move);
  }

  // Whether the move restarts the count toward kQuietPlyLimit. No such move is reversible.
  static constexpr bool makes_progress(const Board& board, const Move& move) {
    return move.captured | (V::kManMoveIsProgress ? move.from & ~board.kings : 0);
  }

 private:
  template <Colour C>
  static constexpr bool man_can_return(const Move& move) {
    Bitboard next = 0;
    for_each_direction([&]<Direction D> {
      if constexpr (kManMayGo<C, D>) next |= shifted<D>(move.to & ~kCrowning<C>);
    });
    return next & move.from;
  }

  // `prey` is the enemies that the move has not yet taken.
  template <Colour C, bool King>
  static void extend_jump(const Move& so_far, Bitboard prey, Bitboard empty, Moves& moves) {
    bool finished = true;
    for_each_direction([&]<Direction D> {
      if constexpr (King || kManMayGo<C, D>) {
        if (!(so_far.to & jump_origins<D>(prey, empty))) return;
        finished = false;
        const Bitboard victim = shifted<D>(so_far.to);
        const Move longer{so_far.from, shifted<D>(victim), so_far.captured | victim};
        extend_jump<C, King>(longer, prey ^ victim, empty, moves);
      }
    });
    if (finished) add_jump<King>(so_far, moves);
  }

  template <bool King>
  static void add_jump(const Move& move, Moves& moves) {
    if (V::kMustCaptureMost && !moves.empty()) {
      const int surplus = count(move.captured) - count(moves[0].captured);
      if (surplus < 0) return;
      if (surplus > 0) moves.clear();
    }
    // Two routes can take the same pieces only by going round a loop, which needs four.
    if (King && count(move.captured) >= 4 && std::ranges::find(moves, move) != moves.end()) return;
    moves.push(move);
  }
};

using AmericanCheckers = Checkers<AmericanVariant>;

static_assert(Game<AmericanCheckers>);

}  // namespace gamechest
