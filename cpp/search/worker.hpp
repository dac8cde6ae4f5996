// What one thread of a search owns: its copy of the traits, its count of nodes, its move ordering.
#pragma once

#include <atomic>
#include <limits>
#include <memory>
#include <vector>

#include "search/transposition_table.hpp"

namespace gamechest::search {

inline constexpr int kMostPlies = 254;
inline constexpr std::int64_t kNoLimit = std::numeric_limits<std::int64_t>::max() / 2;

// The nodes that the threads may still visit between them.
class NodePool {
 public:
  explicit NodePool(const Control& control) : control_(control) {}

  void set(std::int64_t nodes) { left_ = nodes; }
  void withdraw() { left_ = -kNoLimit; }
  void give_back(std::int64_t nodes) { left_ += nodes; }

  std::int64_t take(std::int64_t wanted) {
    if (control_.should_stop()) return 0;
    const std::int64_t granted = std::clamp<std::int64_t>(left_.fetch_sub(wanted), 0, wanted);
    if (granted < wanted) give_back(wanted - granted);
    return granted;
  }

 private:
  const Control& control_;
  alignas(64) std::atomic<std::int64_t> left_{0};
};

template <SearchTraits T>
class alignas(64) Worker {
 public:
  using State = typename T::State;
  using Move = typename T::Move;
  using Moves = typename T::Moves;
  using Table = TranspositionTable<typename T::Key>;

  // One ply's moves. They live here since they would overflow a small thread's stack.
  struct Frame {
    Moves moves;
    std::int64_t order[sizeof(Moves) / sizeof(Move)];  // Merit above, and index in the low 16 bits.
  };

  Worker(const T& prototype, Table& shared_table, NodePool& pool)
      : traits(prototype), table(shared_table), pool_(pool), history_(T::kMoveSlots) {}

  T traits;
  Table& table;

  std::int64_t nodes() const { return granted_ - in_hand_; }

  // Runs `work` for at most that many nodes. False if it was cut short.
  template <class Work>
  bool run(std::int64_t most_nodes, Work&& work) {
    last_node_ = nodes() + most_nodes;
    bool finished = true;
    try {
      work();
    } catch (const OutOfNodes&) {
      finished = false;
    }
    pool_.give_back(in_hand_);
    granted_ -= in_hand_;
    in_hand_ = 0;
    return finished;
  }

  void count_node() {
    if (in_hand_ == 0) [[unlikely]] {
      take_nodes();
    }
    --in_hand_;
  }

  // All that is proven about a position without searching it.
  Value recall(const State& state) {
    Value value = Value::within(traits.bounds(state));
    value.learn(table.find(traits.key(state)).proven());
    return value;
  }

  Value recall_or_finished(const State& state) {
    Moves moves;
    traits.candidates(state, moves);
    return moves.empty() ? Value::finished(traits.game.final_outcome(state)) : recall(state);
  }

  Frame& frame(int ply) {
    // Not make_unique, which would fill it with zeros.
    if (!frames_[ply]) [[unlikely]] {
      frames_[ply].reset(new Frame);
    }
    return *frames_[ply];
  }

  // The index of the move to try in that turn. The hinted one comes first, and the others are rated
  // only if it isn't enough.
  int pick_move(const State& state, Frame& frame, int turn, int hint) {
    const int size = frame.moves.size();
    if (size == 1) return 0;
    const bool hinted = hint >= 0 && hint < size;
    if (hinted && turn == 0) return hint;
    std::int64_t* const order = frame.order;
    if (turn == int(hinted)) {
      for (int index = 0; index < size; ++index) {
        const Move& move = frame.moves[index];
        const int merit = traits.priority(state, move) + history_[traits.slot(state, move)] / 16;
        order[index] = std::int64_t{merit} * 65536 + index;
      }
      if (hinted) order[hint] = kTried;
    }
    std::int64_t best = kTried;
    for (int index = 0; index < size; ++index) best = std::max(best, order[index]);
    order[best & 65535] = kTried;
    return int(best & 65535);
  }

  // Remembers that the move picked last in `turn` was enough, and that those before it were not.
  void update_history(const State& state, const Frame& frame, int index, int turn, int depth) {
    if (frame.moves.size() == 1) return;
    const int bonus = std::min(16 * depth * depth, 2048);
    adjust(traits.slot(state, frame.moves[index]), bonus);
    for (int other = 0; turn > 0 && other < frame.moves.size(); ++other) {
      if (other != index && frame.order[other] == kTried) {
        adjust(traits.slot(state, frame.moves[other]), -bonus);
      }
    }
  }

 private:
  struct OutOfNodes {};

  static constexpr std::int64_t kTried = std::numeric_limits<std::int64_t>::min();
  static constexpr std::int64_t kBatch = 512;

  [[gnu::noinline]] void take_nodes() {
    in_hand_ = pool_.take(std::min(kBatch, last_node_ - granted_));
    granted_ += in_hand_;
    if (in_hand_ == 0) throw OutOfNodes();
  }

  void adjust(int slot, int bonus) {
    history_[slot] += bonus - history_[slot] * std::abs(bonus) / 16384;
  }

  NodePool& pool_;
  std::int64_t granted_ = 0;
  std::int64_t in_hand_ = 0;
  std::int64_t last_node_ = 0;
  std::vector<int> history_;
  std::unique_ptr<Frame> frames_[kMostPlies + 2];
};

}  // namespace gamechest::search
