#include "games/batch.hpp"

#include "games/draughts/packed.hpp"
#include "games/mnk/packed.hpp"

namespace gamechest {
namespace {

template <class Packed>
class BatchOf final : public BatchRules {
 public:
  using Word = typename Packed::Word;
  using State = typename Packed::State;
  using Move = typename Packed::Move;
  using Moves = typename Packed::Moves;

  explicit BatchOf(const Packed& game) : game_(game) {}

  Layout layout() const override {
    return {game_.players(), game_.num_actions(), sizeof(Word), game_.width(),
            game_.observation_shape()};
  }

  [[gnu::flatten]] void legal_mask(const void* rows, Range range, bool* masks) const override {
    const std::size_t size = game_.num_actions();
    in_blocks(
        rows, range,
        [&](auto block, std::size_t first) {
          return GAMECHEST_DISPATCH(block_masks(block, masks + first * size));
        },
        [&](std::size_t index) {
          bool* const mask = masks + index * size;
          if (!kHasPlainJumps<Packed>) std::fill_n(mask, size, false);
          const State board = state(rows, index);
          const Moves legal = moves(board);
          for (const Move& move : legal) mask[action_of(board, legal, move)] = true;
        });
  }

  [[gnu::flatten]] void observe(const void* rows, Range range, float* observations) const override {
    const auto [planes, height, width] = game_.observation_shape();
    const std::size_t size = planes * height * width;
    in_blocks(
        rows, range,
        [&](auto block, std::size_t first) {
          return GAMECHEST_DISPATCH(block_observations(block, observations + first * size));
        },
        [&](std::size_t index) { game_.observe(state(rows, index), observations + index * size); });
  }

  [[gnu::flatten]] void random_actions(const void* rows, Range range, SplitMix64& shared,
                                       std::int64_t* actions) const override {
    SplitMix64 random = shared;  // A copy can stay in a register.
    in_blocks(
        rows, range,
        [&](auto block, std::size_t first) {
          return GAMECHEST_DISPATCH(block_random_actions(block, random, actions + first));
        },
        [&](std::size_t index) {
          const State board = state(rows, index);
          const Moves legal = moves(board);
          actions[index] =
              legal.empty() ? 0 : action_of(board, legal, legal[random.below(legal.size())]);
        });
    shared = random;
  }

  [[gnu::flatten]] void step(const void* rows, Range range,
                             const StepArrays& arrays) const override {
    in_blocks(
        rows, range,
        [&](auto block, std::size_t first) {
          RowSet left = GAMECHEST_DISPATCH(
              block_steps(block, arrays.actions + first, row(arrays.next_rows, first)));
          std::fill_n(arrays.done + first, block.size, false);
          std::fill_n(arrays.rewards + first * game_.players(), block.size * game_.players(), 0);
          for (int at = 0; arrays.truncated && at < block.size; ++at) {
            left |= RowSet{arrays.truncated[first + at]} << at;
          }
          return left;
        },
        [&](std::size_t index) { step_one(rows, index, arrays); });
  }

  void truncate(const void* rows, Range range, const StepArrays& arrays,
                const Histories& histories) const override {
    for (std::size_t index = range.begin; index < range.end; ++index) {
      if (arrays.done[index]) continue;
      const bool is_long = ++histories.plies[index] >= histories.max_plies;
      if (is_long || (histories.room && stalls(rows, index, arrays, histories))) {
        arrays.truncated[index] = true;
        report(arrays, index, game_.stall_result(state(arrays.next_rows, index)));
      }
    }
  }

  [[gnu::flatten]] std::size_t count_children(const void* rows, Range range) const override {
    std::size_t total = 0;
    for (std::size_t index = range.begin; index < range.end; ++index) {
      total += count_moves(game_, state(rows, index));
    }
    return total;
  }

  [[gnu::flatten]] std::size_t children(const void* rows, Range range, const ChildArrays& arrays,
                                        std::size_t at) const override {
    const ChildArrays out = arrays;  // No store can change a copy, so it is not read again.
    for (std::size_t index = range.begin; index < range.end; ++index) {
      const auto parent = state(rows, index);
      game_.for_each_action(parent, [&](int action, const auto& move) {
        if (at == out.room) throw std::invalid_argument("the array changed while it was read");
        game_.write(game_.after(parent, move), row(out.rows, at));
        out.parents[at] = index;
        out.actions[at++] = action;
      });
    }
    return at;
  }

 private:
  // Calls `one(index)` for each row that `many(block, first)` leaves, or for all of them in a game
  // with no vector code.
  void in_blocks(const void* rows, Range range, auto&& many, auto&& one) const {
    for (std::size_t first = range.begin; first < range.end; first += kRowsInBlock) {
      const int size = int(std::min<std::size_t>(kRowsInBlock, range.end - first));
      RowSet left = ~RowSet{0} >> (kRowsInBlock - size);
      if constexpr (kHasPlainJumps<Packed>) left = many(game_.block(row(rows, first), size), first);
      for (; left; left &= left - 1) one(first + lowest_bit(left));
    }
  }

  void step_one(const void* rows, std::size_t index, const StepArrays& arrays) const {
    const auto before = state(rows, index);
    const bool is_truncated = arrays.truncated && arrays.truncated[index];
    const auto move = is_truncated ? std::nullopt : legal_move(before, arrays.actions[index]);
    if (!move && !is_truncated && game_.result(before) == kUnfinished) throw IllegalAction{index};
    const State after = move ? game_.after(before, *move) : before;
    game_.write(after, row(arrays.next_rows, index));
    report(arrays, index, move ? game_.result(after) : kDrawn);
  }

  // With flying kings, what a number means depends on the position.
  int action_of(const State& board, const Moves& legal, const Move& move) const {
    if constexpr (kHasFlyingKings<Packed>) {
      return game_.action_of(board, legal, move);
    } else {
      return game_.action_of(move);
    }
  }

  // Without flying kings the move may be illegal.
  std::optional<Move> move_of(const State& board, std::uint64_t action) const {
    if (action >= std::uint64_t(game_.num_actions())) return std::nullopt;
    if constexpr (kHasFlyingKings<Packed>) {
      return game_.legal_move(board, action);
    } else {
      return game_.move_of(action);
    }
  }

  std::optional<Move> legal_move(const State& board, std::uint64_t action) const {
    const std::optional<Move> move = move_of(board, action);
    if constexpr (!kHasFlyingKings<Packed>) {
      if (move && !game_.is_legal(board, *move)) return std::nullopt;
    }
    return move;
  }

  Word* row(const void* rows, std::size_t index) const {
    return static_cast<Word*>(const_cast<void*>(rows)) + index * game_.width();
  }

  [[gnu::always_inline]] auto state(const void* rows, std::size_t index) const {
    return game_.read(row(rows, index), index);
  }

  Moves moves(const State& board) const {
    Moves legal;
    game_.generate(board, legal);
    return legal;
  }

  void report(const StepArrays& arrays, std::size_t index, int result) const {
    arrays.done[index] = result != kUnfinished;
    for (int seat = 0; seat < game_.players(); ++seat) {
      arrays.rewards[index * game_.players() + seat] = result < 0 ? 0 : seat == result ? 1 : -1;
    }
  }

  bool stalls(const void* rows, std::size_t index, const StepArrays& arrays,
              const Histories& histories) const {
    const auto before = state(rows, index);
    const std::optional<Move> move = move_of(before, arrays.actions[index]);
    std::int64_t kept = histories.kept[index];
    if (std::uint64_t(kept) >= histories.room || !move) {
      throw std::invalid_argument("the batch changed while it was stepped");
    }
    const auto past = [&](std::size_t ply) {
      return row(histories.rows, index * histories.room + ply);
    };
    game_.write(before, past(kept));
    histories.kept[index] = kept = game_.makes_progress(before, *move) ? 0 : kept + 1;
    const Word* const now = row(arrays.next_rows, index);
    int occurrences = 1;
    for (std::int64_t ply = kept - game_.players(); ply >= 0; ply -= game_.players()) {
      occurrences += std::equal(now, now + game_.width(), past(ply));
    }
    return is_stall(occurrences, kept, Packed::kQuietPlyLimit, Packed::kRepetitionLimit);
  }

  Packed game_;
};

template <class G>
auto board_at(const G& game, const void* rows, std::size_t index) {
  return unpacked_or_throw(game, static_cast<const SetOf<typename G::B>*>(rows) + 4 * index, index);
}

template <class G>
void put(const G&, const typename G::State& board, void* rows, std::size_t index) {
  std::ranges::copy(packed_in<G>(board), static_cast<SetOf<typename G::B>*>(rows) + 4 * index);
}

}  // namespace

std::unique_ptr<BatchRules> BatchRules::of(const DraughtsRules& rules) {
  return std::visit(
      []<class G>(const G& game) -> std::unique_ptr<BatchRules> {
        return std::make_unique<BatchOf<DraughtsPacked<G>>>(DraughtsPacked<G>(game));
      },
      rules);
}

std::unique_ptr<BatchRules> BatchRules::of(const Mnk& rules, int first_seat) {
  return std::make_unique<BatchOf<MnkPacked>>(MnkPacked(rules, first_seat));
}

AnyBoard read_row(const DraughtsRules& rules, const void* rows, std::size_t index) {
  return std::visit([&](const auto& game) { return AnyBoard(board_at(game, rows, index)); }, rules);
}

void write_row(const DraughtsRules& rules, const AnyBoard& board, void* rows, std::size_t index) {
  visit_game(rules, board, [&](const auto& game, const auto& own) { put(game, own, rows, index); });
}

void flip_rows(const DraughtsRules& rules, const void* rows, Range range, void* flipped) {
  const auto flip_all = [&](const auto& game) {
    for (std::size_t index = range.begin; index < range.end; ++index) {
      put(game, mirrored(board_at(game, rows, index)), flipped, index);
    }
  };
  std::visit(flip_all, rules);
}

}  // namespace gamechest
