#include "engine/batch.hpp"

#include "games/draughts/checkers_batch.hpp"
#include "games/draughts/packed.hpp"
#include "games/mnk/packed.hpp"

namespace gamechest {
namespace {

template <class Packed>
constexpr bool kHasVectorCode = false;
template <class G>
constexpr bool kHasVectorCode<DraughtsPacked<G>> = kIsCheckers<G>;

template <class Packed>
class BatchOf final : public BatchRules {
 public:
  using Word = typename Packed::Word;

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
          if (!kHasVectorCode<Packed>) std::fill_n(masks + index * size, size, false);
          game_.mark_legal(state(rows, index), masks + index * size);
          return true;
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
        [&](std::size_t index) {
          game_.observe(state(rows, index), observations + index * size);
          return true;
        });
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
          actions[index] = game_.random_action(state(rows, index), random);
          return true;
        });
    shared = random;
  }

  [[gnu::flatten]] std::size_t step(const void* rows, Range range,
                                    const StepArrays& arrays) const override {
    return in_blocks(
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
        [&](std::size_t index) { return step_one(rows, index, arrays); });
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
      total += game_.count_moves(state(rows, index));
    }
    return total;
  }

  [[gnu::flatten]] std::size_t children(const void* rows, Range range, const ChildArrays& arrays,
                                        std::size_t at) const override {
    const ChildArrays out = arrays;  // No store can change a copy, so it is not read again.
    for (std::size_t index = range.begin; index < range.end; ++index) {
      game_.for_each_child(state(rows, index), [&](int action, const auto& next) {
        if (at == out.room) throw std::invalid_argument("the array changed while it was read");
        game_.write(next, row(out.rows, at));
        out.parents[at] = index;
        out.actions[at++] = action;
      });
    }
    return at;
  }

 private:
  // Calls `one(index)` for each row that `many(block, first)` leaves, or for all of them in a game
  // with no vector code. Returns the index at which `one` returned false, or the end of the range.
  std::size_t in_blocks(const void* rows, Range range, auto&& many, auto&& one) const {
    for (std::size_t first = range.begin; first < range.end; first += kRowsInBlock) {
      const int size = int(std::min<std::size_t>(kRowsInBlock, range.end - first));
      RowSet left = ~RowSet{0} >> (kRowsInBlock - size);
      if constexpr (kHasVectorCode<Packed>) {
        const Word* const words = static_cast<const Word*>(rows) + first * game_.width();
        left = many(RowBlock{game_.rules(), words, size}, first);
      }
      for (; left; left &= left - 1) {
        if (const std::size_t index = first + std::countr_zero(left); !one(index)) return index;
      }
    }
    return range.end;
  }

  bool step_one(const void* rows, std::size_t index, const StepArrays& arrays) const {
    const auto before = state(rows, index);
    const std::uint64_t action = arrays.actions[index];
    const bool is_truncated = arrays.truncated && arrays.truncated[index];
    const bool may_play = action < std::uint64_t(game_.num_actions()) && !is_truncated;
    const auto after = may_play ? game_.after(before, int(action)) : std::nullopt;
    if (!after && !is_truncated && game_.result(before) == kUnfinished) return false;
    game_.write(after ? *after : before, row(arrays.next_rows, index));
    report(arrays, index, after ? game_.result(*after) : kDrawn);
    return true;
  }

  Word* row(void* rows, std::size_t index) const {
    return static_cast<Word*>(rows) + index * game_.width();
  }

  [[gnu::always_inline]] auto state(const void* rows, std::size_t index) const {
    return game_.read(static_cast<const Word*>(rows) + index * game_.width(), index);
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
    const std::uint64_t action = arrays.actions[index];
    std::int64_t kept = histories.kept[index];
    if (std::uint64_t(kept) >= histories.room || action >= std::uint64_t(game_.num_actions())) {
      throw std::invalid_argument("the batch changed while it was stepped");
    }
    const auto past = [&](std::size_t ply) {
      return row(histories.rows, index * histories.room + ply);
    };
    game_.write(before, past(kept));
    histories.kept[index] = kept = game_.makes_progress(before, int(action)) ? 0 : kept + 1;
    const Word* const now = row(arrays.next_rows, index);
    int occurrences = 1;
    for (std::int64_t ply = kept - game_.players(); ply >= 0; ply -= game_.players()) {
      occurrences += std::equal(now, now + game_.width(), past(ply));
    }
    return stall_of(occurrences, kept, game_.quiet_ply_limit());
  }

  Packed game_;
};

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

}  // namespace gamechest
