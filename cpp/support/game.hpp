// What the solvers ask of a game.
#pragma once

#include <concepts>
#include <cstdint>

#include "support/check.hpp"

namespace gamechest {

// For the side to move.
enum class Outcome : std::int8_t { kLoss = -1, kDraw = 0, kWin = 1 };

constexpr Outcome operator-(Outcome outcome) { return Outcome(-int(outcome)); }

// What a table says of a position.
struct TableValue {
  Outcome outcome;
  int plies;  // To the end of the game, or -1: for a draw, or if the table is WDL.
};

inline constexpr int kNoQuietLimit = INT32_MAX;

// Whether a match stops in an unfinished position. `occurrences` counts the present one, and
// `quiet_plies` are those since the last move that made progress.
constexpr bool is_stall(std::int64_t occurrences, std::int64_t quiet_plies, int quiet_limit,
                        int repetition_limit) {
  return occurrences >= repetition_limit || quiet_plies >= quiet_limit;
}

// The winning seat of a finished game, or one of these.
inline constexpr int kDrawn = -1, kUnfinished = -2;

// A list that lives on the stack and leaves its unused room uninitialised.
template <class Move, int Capacity>
class MoveList {
 public:
  void push(const Move& move) {
    GAMECHEST_CHECK(size_ < Capacity);
    moves_[size_++] = move;
  }
  void clear() { size_ = 0; }
  void shorten(int size) { size_ = size; }
  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Move& operator[](int index) {
    GAMECHEST_CHECK(index >= 0 && index < size_);
    return moves_[index];
  }
  const Move& operator[](int index) const {
    GAMECHEST_CHECK(index >= 0 && index < size_);
    return moves_[index];
  }
  Move* begin() { return moves_; }
  Move* end() { return moves_ + size_; }
  const Move* begin() const { return moves_; }
  const Move* end() const { return moves_ + size_; }

 private:
  int size_ = 0;
  Move moves_[Capacity];
};

// A game is over exactly when it has no moves.
template <class G>
concept Game = requires(const G game, const typename G::State state, typename G::Move move,
                        typename G::Moves moves) {
  game.generate(state, moves);  // Replaces the contents of `moves`.
  { game.after(state, move) } -> std::same_as<typename G::State>;
  { game.final_outcome(state) } -> std::same_as<Outcome>;    // When there are no moves.
  { game.endless_outcome(state) } -> std::same_as<Outcome>;  // If play repeats from here for ever.
};

}  // namespace gamechest
