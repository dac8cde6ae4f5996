// The order in which one thread tries moves: the table's move, killers, counter moves, history.
#pragma once

#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "search/selectivity.hpp"
#include "search/value.hpp"

namespace gamechest::search {

template <SearchTraits T>
class MovePicker {
 public:
  using State = typename T::State;
  using Moves = typename T::Moves;

  static constexpr int kMostHistory = 16384;

  // One ply's moves. They are not on the stack, since they would overflow a small thread's.
  struct Frame {
    Moves moves;
    // A move's merit, with its index in the low 16 bits.
    std::int64_t order[sizeof(Moves) / sizeof(typename T::Move)];
    // These are slots: of the last two moves to cut off at this ply, and of the move that led here.
    int killers[2] = {-1, -1};
    int last_move = 0;
  };

  Frame& frame(int ply) {
    // Not make_unique, which would fill it with zeros.
    if (!frames_[ply]) [[unlikely]] {
      frames_[ply].reset(new Frame);
    }
    return *frames_[ply];
  }

  int history(int slot) const { return history_[slot]; }

  // The index of the move to try in that turn. The hinted one comes first, and the others are rated
  // only if it isn't enough.
  int pick(const T& traits, const State& state, Frame& frame, int turn, int hint) {
    const int size = frame.moves.size();
    if (size == 1) return 0;
    const bool hinted = hint >= 0 && hint < size;
    if (hinted && turn == 0) return hint;
    std::int64_t* const order = frame.order;
    if (turn == int(hinted)) {
      for (int index = 0; index < size; ++index) {
        order[index] = std::int64_t{merit(traits, state, frame, index)} * 65536 + index;
      }
      if (hinted) order[hint] = kTried;
    }
    std::int64_t best = kTried;
    for (int index = 0; index < size; ++index) best = std::max(best, order[index]);
    order[best & 65535] = kTried;
    return int(best & 65535);
  }

  // Remembers that the move picked in `turn` cut off, and that those picked before it did not.
  void update_history(const T& traits, const State& state, Frame& frame, int index, int turn,
                      int depth) {
    if (frame.moves.size() == 1) return;
    const int slot = traits.slot(state, frame.moves[index]);
    if (frame.killers[0] != slot) frame.killers[1] = std::exchange(frame.killers[0], slot);
    counter_moves_[frame.last_move] = std::int16_t(slot);
    const int bonus = std::min(16 * depth * depth, 2048);
    adjust(slot, bonus);
    for (int other = 0; turn > 0 && other < frame.moves.size(); ++other) {
      if (other != index && frame.order[other] == kTried) {
        adjust(traits.slot(state, frame.moves[other]), -bonus);
      }
    }
  }

 private:
  static constexpr std::int64_t kTried = std::numeric_limits<std::int64_t>::min();

  int merit(const T& traits, const State& state, const Frame& frame, int index) const {
    const int slot = traits.slot(state, frame.moves[index]);
    int merit = traits.priority(state, frame.moves[index]) + history_[slot] / 16;
    if constexpr (T::kIsSelective) {
      merit += (2 * (slot == frame.killers[0]) + (slot == frame.killers[1])) *
               Selectivity::kKillerBonus / 2;
      merit += (slot == counter_moves_[frame.last_move]) * Selectivity::kCounterBonus;
    }
    return merit;
  }

  // The nearer a history is to its limit, the less it moves that way.
  void adjust(int slot, int bonus) {
    history_[slot] += std::int16_t(bonus - history_[slot] * std::abs(bonus) / kMostHistory);
  }

  std::vector<std::int16_t> history_ = std::vector<std::int16_t>(T::kMoveSlots);
  std::vector<std::int16_t> counter_moves_ = std::vector<std::int16_t>(T::kMoveSlots, -1);
  std::unique_ptr<Frame> frames_[kMostPlies + 2];
};

}  // namespace gamechest::search
