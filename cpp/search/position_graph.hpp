// Positions, the links between them and a queue for walking them, within a cap on memory.
#pragma once

#include <span>

#include "search/transposition_table.hpp"

namespace gamechest::search {

template <SearchTraits T>
class PositionGraph {
 public:
  using State = typename T::State;
  using Index = std::uint32_t;

  struct Node {
    State state;
    Index next_alike;  // In the same chain of the hash table.
    Index parent;      // The one that queued it in this pass.
    Index first_answer;
    std::uint32_t pass;
    std::uint16_t answer_count;
    bool dropped;
  };

  explicit PositionGraph(std::size_t bytes)
      : nodes_(std::min<std::size_t>(bytes / kBytesPerNode, 1 << 28)),
        answers_(nodes_.size() * kAnswersPerNode),
        queue_(nodes_.size()),
        chains_(std::bit_ceil(nodes_.size())) {}

  Index size() const { return size_; }
  Node& operator[](Index index) { return nodes_[index]; }

  // Whether there may be no room to answer every move of one more position.
  bool is_nearly_full() const {
    const std::size_t most_nodes = std::min(nodes_.size(), queue_.size());
    return size_ + kMostMoves > most_nodes || answers_used_ + kMostMoves > answers_.size();
  }

  // The root has index 0, and `find` doesn't know it.
  void add_root(const State& state) { nodes_[size_++].state = state; }

  Index add(T& traits, const State& state) {
    if (size_ >= chains_used_ && chains_used_ < chains_.size()) {
      std::fill_n(&chains_[0], chains_used_, 0);
      chains_used_ *= 2;
      for (Index index = 1; index < size_; ++index) link(traits, index);
    }
    nodes_[size_].state = state;
    link(traits, size_);
    return size_++;
  }

  // 0 if it isn't there.
  Index find(T& traits, const State& state) {
    const auto key = traits.key(state);
    Index index = chain_of(key);
    while (index && !same_key(traits.key(nodes_[index].state), key)) {
      index = nodes_[index].next_alike;
    }
    return index;
  }

  // Gives a position its links, all 0.
  void make_answers(Index index, int count) {
    nodes_[index].first_answer = answers_used_;
    nodes_[index].answer_count = std::uint16_t(count);
    answers_used_ += count;
  }

  std::span<Index> answers(Index index) {
    return {&answers_[nodes_[index].first_answer], nodes_[index].answer_count};
  }

  // Empties the queue but for the root. A position is queued once in a pass.
  void begin_pass() {
    ++pass_;
    queued_ = 0;
    enqueue(0, 0);
  }

  void enqueue(Index index, Index parent) {
    if (is_queued(index)) return;
    nodes_[index].pass = pass_;
    nodes_[index].parent = parent;
    queue_[queued_++] = index;
  }

  bool is_queued(Index index) const { return nodes_[index].pass == pass_; }
  Index queued() const { return queued_; }
  Index in_queue(Index place) const { return queue_[place]; }

 private:
  static constexpr std::size_t kMostMoves = sizeof(typename T::Moves) / sizeof(typename T::Move);
  static constexpr std::size_t kAnswersPerNode = 8;
  static constexpr std::size_t kBytesPerNode = sizeof(Node) + (kAnswersPerNode + 3) * sizeof(Index);

  Index& chain_of(const typename T::Key& key) { return chains_[hash_of(key) & (chains_used_ - 1)]; }

  void link(T& traits, Index index) {
    Index& first = chain_of(traits.key(nodes_[index].state));
    nodes_[index].next_alike = first;
    first = index;
  }

  ZeroedArray<Node> nodes_;
  ZeroedArray<Index> answers_;
  ZeroedArray<Index> queue_;
  ZeroedArray<Index> chains_;
  Index size_ = 0;
  Index answers_used_ = 0;
  Index queued_ = 0;
  std::size_t chains_used_ = 1;
  std::uint32_t pass_ = 0;
};

}  // namespace gamechest::search
