// A draughts game as a batch holds it: each position a row of words, each move an action number.
#pragma once

#include <cstring>
#include <optional>

#include "games/draughts/actions.hpp"
#include "games/draughts/validity.hpp"
#include "support/random.hpp"

namespace gamechest {

template <class G>
class DraughtsPacked {
 public:
  using Word = std::uint32_t;

  explicit DraughtsPacked(const G& game) : game_(game), actions_(Actions::of(game)) {
    GAMECHEST_CHECK(actions_.size() <= kMostActions);
  }

  DraughtsRules rules() const { return game_; }
  static constexpr int players() { return 2; }
  static constexpr int width() { return 4; }
  int num_actions() const { return actions_.size(); }

  Board read(const Word* row, std::size_t index) const {
    return unpacked_or_throw(game_, row, index);
  }
  static void write(const Board& board, Word* row) { std::ranges::copy(packed(board), row); }

  void mark_legal(const Board& board, bool* mask) const {
    for_each_action(board, [&](int action) { mask[action] = true; });
  }

  int count_moves(const Board& board) const {
    if constexpr (kIsCheckers<G>) {
      if (const Choices choices(board); choices.only_steps) {
        const auto [a, b, c, d] = choices.steppers;
        return count(a) + count(b) + count(c) + count(d);
      }
    }
    BoardMoves moves;
    generate(board, moves);
    return moves.size();
  }

  // Calls `visit(action, next)` in the order of the actions.
  void for_each_child(const Board& board, auto&& visit) const {
    // A set of bits sorts the actions, and `filled` says which of its words are in use.
    std::uint64_t words[kMostActions / 64];
    std::uint32_t filled = 0;
    for_each_action(board, [&](int action) {
      const int at = action / 64;
      words[at] = (filled >> at & 1 ? words[at] : 0) | std::uint64_t{1} << action % 64;
      filled |= 1u << at;
    });
    for (; filled; filled &= filled - 1) {
      const int at = std::countr_zero(filled);
      for (std::uint64_t word = words[at]; word; word &= word - 1) {
        const int action = 64 * at + std::countr_zero(word);
        visit(action, game_.after(board, actions_.move(action)));
      }
    }
  }

  int random_action(const Board& board, SplitMix64& random) const {
    BoardMoves moves;
    generate(board, moves);
    return moves.empty() ? 0 : actions_.number(moves[random.below(moves.size())]);
  }

  // Nothing if the action, which is below `num_actions()`, is not legal.
  std::optional<Board> after(const Board& board, int action) const {
    const BoardMove& move = actions_.move(action);
    BoardMoves moves;
    generate(board, moves);
    if (std::ranges::find(moves, move) == moves.end()) return std::nullopt;
    return game_.after(board, move);
  }

  int result(const Board& board) const {
    if constexpr (kIsCheckers<G>) {
      const auto [a, b, c, d] = Choices(board).steppers;
      if (board.other && (a | b | c | d)) return kUnfinished;
    }
    return count_moves(board) ? kUnfinished : winning_seat(game_.final_outcome(board), board.turn);
  }

  // As in a `Match`. Only after a move that makes no progress can an earlier position recur.
  bool makes_progress(const Board& board, int action) const {
    if constexpr (kIsCheckers<G>) return G::makes_progress(board, actions_.move(action));
    return !kIsHopping<G>;
  }
  static constexpr int quiet_ply_limit() {
    if constexpr (kIsCheckers<G>) return G::kQuietPlyLimit;
    return kNoQuietLimit;
  }
  int stall_result(const Board& board) const {
    return winning_seat(game_.endless_outcome(board), board.turn);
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
  static constexpr int kMostActions = 1088;

  // What a checkers position allows, found with no branch on the side to move, which from one row
  // to the next can't be predicted.
  struct Choices {
    explicit Choices(const Board& board) {
      const Bitboard if_white = -Bitboard(board.turn);
      Bitboard jumpers = 0;
      for_each_direction([&]<Direction D> {
        const Bitboard facing = (G::template facing<kBlack, D>(board) & ~if_white) |
                                (G::template facing<kWhite, D>(board) & if_white);
        steppers[D] = facing & step_origins<D>(board.empty());
        jumpers |= facing & jump_origins<D>(board.other, board.empty());
      });
      only_steps = board.other && !jumpers;
    }

    std::array<Bitboard, 4> steppers;
    bool only_steps;
  };

  // Apart from the loops, which inline all else, so that it is compiled once.
  [[gnu::noinline]] void generate(const Board& board, BoardMoves& moves) const {
    game_.generate(board, moves);
  }

  void for_each_action(const Board& board, auto&& visit) const {
    if constexpr (kIsCheckers<G>) {
      if (const Choices choices(board); choices.only_steps) {
        // One loop for all four directions, since the end of each loop is mispredicted.
        auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(choices.steppers);
        while (low | high) {
          const bool is_high = !low;
          visit(actions_.step_number(std::countr_zero(low) + is_high * std::countr_zero(high)));
          high &= high - is_high;
          low &= low - 1;
        }
        return;
      }
    }
    BoardMoves moves;
    generate(board, moves);
    for (const BoardMove& move : moves) visit(actions_.number(move));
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
