#include "api/batch.hpp"

#include "draughts/packed.hpp"
#include "mnk/packed.hpp"
#include "support/errors.hpp"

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

  void legal_mask(const void* rows, Range range, bool* masks) const override {
    const std::size_t size = game_.num_actions();
    // Clearing many masks at once is quicker, as long as they stay in the nearest cache.
    const std::size_t together = 16384 / size + 1;
    for (std::size_t first = range.begin; first < range.end; first += together) {
      const std::size_t end = std::min(first + together, range.end);
      std::fill(masks + first * size, masks + end * size, false);
      for (std::size_t index = first; index < end; ++index) {
        game_.mark_legal(state(rows, index), masks + index * size);
      }
    }
  }

  void observe(const void* rows, Range range, float* observations) const override {
    const auto [planes, height, width] = game_.observation_shape();
    for (std::size_t index = range.begin; index < range.end; ++index) {
      game_.observe(state(rows, index), observations + index * planes * height * width);
    }
  }

  std::size_t step(const void* rows, Range range, const StepArrays& arrays) const override {
    for (std::size_t index = range.begin; index < range.end; ++index) {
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
    return range.end;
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

std::unique_ptr<BatchRules> BatchRules::of(const DraughtsRules& rules) {
  return std::visit(
      []<class G>(const G& game) -> std::unique_ptr<BatchRules> {
        return std::make_unique<BatchOf<DraughtsPacked<G>>>(DraughtsPacked<G>(game));
      },
      rules);
}

std::unique_ptr<BatchRules> BatchRules::of(const Mnk& rules) {
  return std::make_unique<BatchOf<MnkPacked>>(MnkPacked(rules));
}

}  // namespace gamechest
