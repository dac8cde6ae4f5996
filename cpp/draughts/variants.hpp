// Any of the six games on the dark squares, chosen at run time.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <variant>

#include "draughts/checkers.hpp"
#include "draughts/fox.hpp"
#include "draughts/hopping.hpp"

namespace gamechest {

using DraughtsRules = std::variant<AmericanCheckers, HelpYourself, CornerCheckers, FoxAndGeese,
                                   HoppityScoot, ShiftingPyramids>;

template <class G>
inline constexpr bool kIsCheckers = false;
template <class V>
inline constexpr bool kIsCheckers<Checkers<V>> = true;

template <class G>
inline constexpr bool kIsHopping = false;
template <class V>
inline constexpr bool kIsHopping<Hopping<V>> = true;

template <Game G>
bool has_moves(const G& game, const Board& board) {
  if constexpr (kIsCheckers<G>) {
    const auto [a, b, c, d] = G::steppers(board);
    return board.other && (a | b | c | d || G::jumpers(board));
  }
  BoardMoves moves;
  game.generate(board, moves);
  return !moves.empty();
}

template <Game G>
bool is_legal(const G& game, const Board& board, const BoardMove& move) {
  if constexpr (kIsCheckers<G>) {
    if (!move.captured) {
      const std::array<Bitboard, 4> steppers = G::steppers(board);
      Bitboard targets = 0;
      for_each_direction([&]<Direction D> { targets |= shifted<D>(steppers[D] & move.from); });
      return (targets & move.to) && board.other && !G::jumpers(board);
    }
  }
  BoardMoves moves;
  game.generate(board, moves);
  return std::ranges::find(moves, move) != moves.end();
}

inline std::optional<DraughtsRules> rules_named(std::string_view id, bool full_goal = false) {
  if (id == AmericanVariant::kId) return AmericanCheckers{};
  if (id == HelpYourselfVariant::kId) return HelpYourself{};
  if (id == CornerVariant::kId) return CornerCheckers{};
  if (id == FoxAndGeese::kId) return FoxAndGeese{};
  if (id == HoppityVariant::kId) return HoppityScoot{full_goal};
  if (id == PyramidsVariant::kId) return ShiftingPyramids{full_goal};
  return std::nullopt;
}

inline void generate(const DraughtsRules& rules, const Board& board, BoardMoves& moves) {
  std::visit([&](const auto& game) { game.generate(board, moves); }, rules);
}

inline Board after(const DraughtsRules& rules, const Board& board, const BoardMove& move) {
  return std::visit([&](const auto& game) { return game.after(board, move); }, rules);
}

inline Outcome final_outcome(const DraughtsRules& rules, const Board& board) {
  return std::visit([&](const auto& game) { return game.final_outcome(board); }, rules);
}

inline Outcome endless_outcome(const DraughtsRules& rules, const Board& board) {
  return std::visit([&](const auto& game) { return game.endless_outcome(board); }, rules);
}

// The seat that an outcome for the side to move makes the winner, or -1.
constexpr int winning_seat(Outcome outcome, Colour turn) {
  return outcome == Outcome::kDraw ? -1 : int(outcome == Outcome::kWin ? turn : !turn);
}

}  // namespace gamechest
