#include "games/batch.hpp"

#include "games/errors.hpp"
#include "games/packed_games.hpp"

namespace gamechest {
namespace {

[[noreturn, gnu::noinline]] void refuse_row(std::size_t index) {
  throw InvalidPositionError("row " + std::to_string(index) + " is no position");
}

template <class Packed>
class BatchOf final : public BatchRules {
 public:
  using Word = typename Packed::Word;

  explicit BatchOf(const Packed& game) : game_(game) {}

  Layout layout() const override {
    return {game_.players(), game_.num_actions(), sizeof(Word), game_.width(),
            game_.observation_shape()};
  }

  void legal_mask(const void* rows, Slice slice, bool* masks) const override {
    const std::size_t size = game_.num_actions();
    // Clearing many masks at once is quicker, as long as they stay in the nearest cache.
    const std::size_t together = 16384 / size + 1;
    for (std::size_t first = slice.begin; first < slice.end; first += together) {
      const std::size_t end = std::min(first + together, slice.end);
      std::fill(masks + first * size, masks + end * size, false);
      for (std::size_t index = first; index < end; ++index) {
        game_.mark_legal(state(rows, index), masks + index * size);
      }
    }
  }

  void observe(const void* rows, Slice slice, float* observations) const override {
    const auto [planes, height, width] = game_.observation_shape();
    for (std::size_t index = slice.begin; index < slice.end; ++index) {
      game_.observe(state(rows, index), observations + index * planes * height * width);
    }
  }

  std::size_t step(const void* rows, Slice slice, const StepArrays& arrays) const override {
    for (std::size_t index = slice.begin; index < slice.end; ++index) {
      const auto before = state(rows, index);
      const std::uint64_t action = arrays.actions[index];
      const bool exists = action < std::uint64_t(game_.num_actions());
      const auto after = exists ? game_.after(before, int(action)) : std::nullopt;
      if (!after && game_.result(before) == kUnfinished) return index;
      const int result = after ? game_.result(*after) : kDrawn;
      game_.write(after ? *after : before,
                  static_cast<Word*>(arrays.next_rows) + index * game_.width());
      arrays.done[index] = result != kUnfinished;
      for (int seat = 0; seat < game_.players(); ++seat) {
        arrays.rewards[index * game_.players() + seat] = result < 0 ? 0 : seat == result ? 1 : -1;
      }
    }
    return slice.end;
  }

 private:
  [[gnu::always_inline]] auto state(const void* rows, std::size_t index) const {
    const auto state = game_.read(static_cast<const Word*>(rows) + index * game_.width());
    if (!state) refuse_row(index);
    return *state;
  }

  Packed game_;
};

}  // namespace

std::unique_ptr<BatchRules> BatchRules::of(const DarkRules& rules) {
  return std::visit(
      []<class G>(const G& game) -> std::unique_ptr<BatchRules> {
        return std::make_unique<BatchOf<DarkPacked<G>>>(DarkPacked<G>(game));
      },
      rules);
}

std::unique_ptr<BatchRules> BatchRules::of(const Rows& rules) {
  return std::make_unique<BatchOf<RowsPacked>>(RowsPacked(rules));
}

}  // namespace gamechest
