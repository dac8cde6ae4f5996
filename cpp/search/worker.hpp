// What one thread of a search owns: its copy of the traits, its count of nodes, its move ordering.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <limits>

#include "search/move_picker.hpp"
#include "search/transposition_table.hpp"

namespace gamechest::search {

// A smaller search is over before another thread would repay its start.
inline constexpr std::int64_t kNodesPerThread = 20'000;
inline constexpr std::int64_t kNoLimit = std::numeric_limits<std::int64_t>::max() / 2;

// The nodes that the threads may still visit between them.
class NodePool {
 public:
  explicit NodePool(const Control& control) : control_(control) {}

  void set(std::int64_t nodes) { left_ = nodes; }
  void withdraw() { left_ = -kNoLimit; }
  void give_back(std::int64_t nodes) { left_ += nodes; }
  bool is_stopped() const { return control_.should_stop(); }

  std::int64_t take(std::int64_t wanted) {
    if (is_stopped()) return 0;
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

  Worker(const T& prototype, Table& shared_table, NodePool& pool)
      : traits(prototype), table(shared_table), pool_(pool) {}

  T traits;
  Table& table;
  MovePicker<T> picker;

  // If set, it is shown each finished proof by proof numbers, as by `Closure::for_each_held`.
  using Witness = std::function<void(T&, const State&, Value, float size)>;
  Witness witness;

  std::int64_t nodes() const { return granted_ - in_hand_; }
  bool is_stopped() const { return pool_.is_stopped(); }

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

 private:
  struct OutOfNodes {};

  static constexpr std::int64_t kBatch = 512;

  [[gnu::noinline]] void take_nodes() {
    in_hand_ = pool_.take(std::min(kBatch, last_node_ - granted_));
    granted_ += in_hand_;
    if (in_hand_ == 0) throw OutOfNodes();
  }

  NodePool& pool_;
  std::int64_t granted_ = 0;
  std::int64_t in_hand_ = 0;
  std::int64_t last_node_ = 0;
};

template <SearchTraits T>
std::int64_t nodes_of(const std::deque<Worker<T>>& workers) {
  std::int64_t nodes = 0;
  for (const Worker<T>& worker : workers) nodes += worker.nodes();
  return nodes;
}

}  // namespace gamechest::search
