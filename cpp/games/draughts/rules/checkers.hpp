// Checkers and its variants. A variant is a struct of constants, written for Black.
#pragma once

#include <algorithm>
#include <string_view>

#include "games/draughts/rules/movement.hpp"

namespace gamechest {

// Other variants derive from this and override what differs: see draughts/variants.hpp.
struct AmericanVariant {
  using Geometry = Squares32;
  static constexpr std::string_view kId = "checkers";
  // Table files record it, so raising it sets the old ones aside.
  static constexpr int kRulesVersion = 1;
  static constexpr Bitboard kStart = squares({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
  static constexpr Bitboard kCrowning = squares({29, 30, 31, 32});
  static constexpr unsigned kManDirections = kDownward;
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
  using B = typename V::Geometry;
  using Set = SetOf<B>;
  using State = BoardOn<B>;
  using Move = MoveOn<B>;
  using Moves = MoveList<Move, 256>;

  static constexpr std::string_view kId = V::kId;
  static constexpr std::string_view kManName = "man";
  static constexpr JumpRule kJumpRule = JumpRule::kCapturesEnemy;
  static constexpr int kQuietPlyLimit = V::kQuietPlyLimit;

  template <Colour C>
  static constexpr auto kMovement = MovementOn<B>{V::kCrowning, V::kManDirections}.of(C);
  template <Colour C, Direction D>
  static constexpr bool kManMayGo = kMovement<C>.allows(false, D);
  static constexpr bool kMenCanReturn = kMovement<kBlack>.men_can_return();

  static_assert(kMovement<kBlack>.crowning_ends_a_jump(), "a man may not jump on once crowned");
  static_assert(!(kMenCanReturn && V::kManMoveIsProgress), "progress must be irreversible");

  static constexpr MovementOn<B> movement(Colour colour) {
    return colour == kBlack ? kMovement<kBlack> : kMovement<kWhite>;
  }

  static constexpr State start(Colour first = kBlack) {
    return State::from_colours(V::kStart, turned<B>(V::kStart), 0, first);
  }

  // The mover's pieces that can capture. Given the side to move as `turn`, this and `steppers`
  // don't branch on it: from one row of a batch to the next it can't be predicted.
  [[gnu::always_inline]] static constexpr Set jumpers(const State& board, Colour turn) {
    Set found = 0;
    for_each_direction([&]<Direction D> {
      found |= facing<D>(board, turn) & jump_origins<D, B>(board.other, board.empty());
    });
    return found;
  }

  static constexpr Set jumpers(const State& board) {
    return board.turn == kBlack ? jumpers(board, kBlack) : jumpers(board, kWhite);
  }

  // The mover's pieces that can step in each direction, whether or not a jump is due.
  [[gnu::always_inline]] static constexpr std::array<Set, 4> steppers(const State& board,
                                                                      Colour turn) {
    std::array<Set, 4> found{};
    for_each_direction([&]<Direction D> {
      found[D] = facing<D>(board, turn) & step_origins<D, B>(board.empty());
    });
    return found;
  }

  static constexpr std::array<Set, 4> steppers(const State& board) {
    return board.turn == kBlack ? steppers(board, kBlack) : steppers(board, kWhite);
  }

  template <Colour C>
  static void generate(const State& board, Moves& moves) {
    moves.clear();
    Set pieces = jumpers(board, C);
    if (!pieces) return add_steps<B>(steppers(board, C), moves);
    for (; pieces; pieces &= pieces - 1) {
      const Set from = lowest(pieces);
      from & board.kings ? add_jumps<kMovement<C>.directions(true)>(board, from, moves)
                         : add_jumps<kMovement<C>.directions(false)>(board, from, moves);
    }
  }

  static void generate(const State& board, Moves& moves) {
    if (!board.other) return moves.clear();
    board.turn == kBlack ? generate<kBlack>(board, moves) : generate<kWhite>(board, moves);
  }

  [[gnu::always_inline]] static constexpr State after(const State& board, const Move& move) {
    GAMECHEST_CHECK(count(move.from) == 1 && (move.from & board.own));
    GAMECHEST_CHECK(count(move.to) == 1 && (move.to & (board.empty() | move.from)));
    GAMECHEST_CHECK(!(move.captured & ~board.other));
    const Set arriving_king = movement(board.turn).arriving_king(board.kings, move.from, move.to);
    return {board.other ^ move.captured, board.own ^ move.from ^ move.to,
            (board.kings & ~(move.from | move.captured)) | arriving_king, !board.turn};
  }

  static constexpr Outcome final_outcome(const State& board) {
    // A set-up position can leave the mover as the only side with pieces.
    const bool mover_is_stuck = board.other || !board.own;
    if (V::kStuckSideWins) return mover_is_stuck ? Outcome::kWin : Outcome::kLoss;
    if (endless_outcome(board) == Outcome::kWin) return Outcome::kWin;
    return mover_is_stuck ? Outcome::kLoss : Outcome::kWin;
  }

  static constexpr Outcome endless_outcome(const State& board) {
    if (!V::kSideAheadWins) return Outcome::kDraw;
    const int lead = count(board.own) - count(board.other);
    return Outcome((lead > 0) - (lead < 0));
  }

  // Whether the position before the move could come about again.
  static constexpr bool is_reversible(const State& board, const Move& move) {
    if (move.captured) return false;
    if (move.from & board.kings) return true;
    if (!kMenCanReturn) return false;
    const MovementOn<B> men = movement(board.turn);
    Set back = 0;
    for_each_direction(
        [&]<Direction D> { back |= shifted<D, B>(men.facing(D, move.to & ~men.crowning, 0)); });
    return back & move.from;
  }

  // Whether the move restarts the count toward kQuietPlyLimit. No such move is reversible.
  static constexpr bool makes_progress(const State& board, const Move& move) {
    return move.captured | (V::kManMoveIsProgress ? move.from & ~board.kings : 0);
  }

 private:
  // The mover's pieces that may go in a direction.
  template <Direction D>
  static constexpr Set facing(const State& board, Colour turn) {
    const Set if_white = -Set(turn);
    const Set men = (kManMayGo<kBlack, D> ? ~if_white : 0) | (kManMayGo<kWhite, D> ? if_white : 0);
    return board.own & (board.kings | men);
  }

  // Appends the whole jumps of one piece, as far as the variant lets a player choose them.
  template <unsigned Directions>
  static void add_jumps(const State& board, Set from, Moves& moves) {
    const auto extend = [](Set captured, Set over, Set) { return captured | over; };
    const auto arrive = [from, &moves](Set captured, Set to, bool goes_on) {
      if (goes_on) return;
      if (V::kMustCaptureMost && !moves.empty()) {
        const int surplus = count(captured) - count(moves[0].captured);
        if (surplus < 0) return;
        if (surplus > 0) moves.clear();
      }
      // Two routes can take the same pieces only by going round a loop, which needs four.
      const Move move{from, to, captured};
      const bool may_repeat = Directions == kEveryWay && count(captured) >= 4;
      if (!may_repeat || std::ranges::find(moves, move) == moves.end()) moves.push(move);
    };
    walk_jumps<B>(std::integral_constant<unsigned, Directions>(), from, board.other,
                  board.empty() | from, Set{0}, extend, arrive);
  }
};

using AmericanCheckers = Checkers<AmericanVariant>;

static_assert(Game<AmericanCheckers>);

}  // namespace gamechest
