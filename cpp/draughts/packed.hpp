// A draughts game as a batch holds it: each position a row of words, each move an action number.
#pragma once

#include <cstring>
#include <optional>

#include "draughts/actions.hpp"
#include "draughts/validity.hpp"

namespace gamechest {

template <class G>
class DraughtsPacked {
 public:
  using Word = std::uint32_t;

  explicit DraughtsPacked(const G& game) : game_(game), actions_(Actions::of(game)) {}

  static constexpr int players() { return 2; }
  static constexpr int width() { return 4; }
  int num_actions() const { return actions_.size(); }

  std::optional<Board> read(const Word* row) const { return unpacked(game_, row); }
  static void write(const Board& board, Word* row) { std::ranges::copy(packed(board), row); }

  void mark_legal(const Board& board, bool* mask) const {
    if constexpr (kIsCheckers<G>) {
      if (board.other && !G::jumpers(board)) return mark_steps(G::steppers(board), mask);
    }
    BoardMoves moves;
    game_.generate(board, moves);
    for (const BoardMove& move : moves) mask[actions_.number(move)] = true;
  }

  // Nothing if the action, which is below `num_actions()`, is not legal.
  std::optional<Board> after(const Board& board, int action) const {
    const BoardMove& move = actions_.move(action);
    return is_legal(game_, board, move) ? std::optional(game_.after(board, move)) : std::nullopt;
  }

  int result(const Board& board) const {
    return has_moves(game_, board) ? kUnfinished
                                   : winning_seat(game_.final_outcome(board), board.turn);
  }

  // Black's men and kings, White's men and kings, and a plane filled with the seat to move.
  static constexpr std::array<int, 3> observation_shape() { return {5, 8, 8}; }

  static void observe(const Board& board, float* out) {
    const auto [black, white, kings, seat] = packed(board);
    for (const Word plane : {black & ~kings, black & kings, white & ~kings, white & kings}) {
#pragma GCC unroll 8
      for (int row = 0; row < 8; ++row, out += 8) {
        std::memcpy(out, &kRowImages[row % 2][plane >> 4 * row & 15], 8 * sizeof(float));
      }
    }
    std::fill_n(out, 64, float(seat));
  }

 private:
  // One loop for all four directions, since the end of each loop is mispredicted.
  void mark_steps(const std::array<Bitboard, 4>& steppers, bool* mask) const {
    auto steps = std::bit_cast<unsigned __int128>(steppers);
    for (; steps; steps &= steps - 1) {
      const int low = std::countr_zero(std::uint64_t(steps));
      const int high = std::countr_zero(std::uint64_t(steps >> 64));
      mask[actions_.step_number(low + (low == 64) * high)] = true;
    }
  }

  // The eight squares of an even or an odd row, for each way to fill its four dark ones.
  static constexpr auto kRowImages = [] {
    std::array<std::array<std::array<float, 8>, 16>, 2> images{};
    for (int number = 1; number <= 8; ++number) {
      for (int filled = 0; filled < 16; ++filled) {
        images[row_of_number(number)][filled][column_of_number(number)] =
            filled >> (number - 1) % 4 & 1;
      }
    }
    return images;
  }();

  G game_;
  const Actions& actions_;
};

}  // namespace gamechest
