// The native games with each position as a row of words and each move as its action number, which
// is how a batch holds them. DarkPacked and RowsPacked have the same members.
#pragma once

#include <cstring>
#include <optional>

#include "games/actions.hpp"
#include "games/rows.hpp"
#include "games/validity.hpp"

namespace gamechest {

// The winning seat of a finished game, or one of these.
inline constexpr int kDrawn = -1, kUnfinished = -2;

template <class G>
class DarkPacked {
 public:
  using Word = std::uint32_t;

  explicit DarkPacked(const G& game) : game_(game), actions_(Actions::of(game)) {}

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
  void mark_steps(const std::array<Squares, 4>& steppers, bool* mask) const {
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

// A row is each seat's cells, and then the seat to move.
class RowsPacked {
 public:
  using Word = std::uint64_t;

  explicit RowsPacked(const Rows& game) : game_(game) {}

  int players() const { return game_.players(); }
  int width() const { return players() + 1; }
  int num_actions() const { return game_.num_actions(); }

  std::optional<RowsBoard> read(const Word* row) const {
    RowsBoard board{};
    for (int seat = 0; seat < players(); ++seat) {
      const Cells marks = row[seat];
      if (marks & (board.occupied() | ~game_.cells())) return std::nullopt;
      board.marks[seat] = marks;
    }
    const Word turn = row[players()];
    board.turn = int(turn);
    return turn < Word(players()) ? std::optional(board) : std::nullopt;
  }

  void write(const RowsBoard& board, Word* row) const {
    *std::copy_n(board.marks.begin(), players(), row) = board.turn;
  }

  void mark_legal(const RowsBoard& board, bool* mask) const {
    Rows::Moves moves;
    game_.generate(board, moves);
    for (const RowsMove move : moves) mask[game_.action_of(move)] = true;
  }

  std::optional<RowsBoard> after(const RowsBoard& board, int action) const {
    const RowsMove move = game_.move_of(action);
    return game_.is_legal(board, move) ? std::optional(game_.after(board, move)) : std::nullopt;
  }

  int result(const RowsBoard& board) const {
    return game_.is_over(board) ? game_.winner(board) : kUnfinished;
  }

  std::array<int, 3> observation_shape() const { return game_.observation_shape(); }
  void observe(const RowsBoard& board, float* out) const { game_.observe(board, out); }

 private:
  Rows game_;
};

}  // namespace gamechest
