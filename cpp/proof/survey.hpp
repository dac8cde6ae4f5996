// The slow part of expanding a leaf of the proof-number search: finding and pricing its successors.
//
// A survey changes nothing that is shared, so threads may make them side by side.
#pragma once

#include "proof/leaves.hpp"
#include "proof/position_graph.hpp"
#include "search/worker.hpp"

namespace gamechest::search {

// For one thread and one proof.
template <SearchTraits T>
class alignas(64) Surveyor {
 public:
  using State = typename T::State;
  using Graph = PositionGraph<T>;

  struct Successor {
    State state;
    typename Graph::Index link;  // None if it was not in the graph.
    Price price;
  };

  struct Survey {
    const Surveyor* by = nullptr;
    std::uint32_t first = 0, size = 0;  // Of its successors, which the surveyor keeps.
    std::optional<float> cost = {};     // If the leaf is settled without them.
    int plies_after = -1;               // Of a win that was proven before.
    int nodes = 0;

    std::span<const Successor> successors() const { return {by->successors_.data() + first, size}; }
  };

  // Drops the successors of all its surveys.
  void clear() { successors_.clear(); }

  // Drops the prices that it remembers, which new tables may have changed.
  void forget() { recent_.clear(); }

  // One successor that settles the leaf is given alone.
  Survey survey(Worker<T>& worker, Graph& graph, const Leaves<T>& leaves,
                const typename Graph::Node& leaf, bool may_recall) {
    T& traits = worker.traits;
    Survey survey{this, std::uint32_t(successors_.size())};
    worker.table.prefetch(traits.key(leaf.state));
    list_successors(traits, graph, leaf.state);
    const Value known = may_recall ? worker.table.find(traits.key(leaf.state)).proven() : Value{};
    if ((survey.cost = leaves.cost_by(known, leaf.holder_moves))) {
      if (is_decisive(known.score)) survey.plies_after = plies_of(known.score) - 1;
      return survey;
    }
    if (next_.empty()) survey.cost = leaves.final_cost(traits, leaf.state, leaf.holder_moves);

    if (const std::size_t wanted = std::min<std::size_t>(std::bit_ceil(graph.size()), kMostRecent);
        recent_.size() < wanted) {
      recent_.assign(wanted, {});
    }
    for (const State& next : next_) graph.prefetch_node(traits.key(next));
    for (const State& next : next_) {
      const auto link = graph.find(traits, next, !leaf.holder_moves);
      const Price price = link ? Price{graph[link].cost}
                               : price_of(traits, leaves, next, !leaf.holder_moves, survey.nodes);
      const bool settles = price.cost == (leaf.holder_moves ? kHolds : kFails);
      if (settles) successors_.resize(survey.first);
      successors_.push_back({next, link, price});
      if (settles) break;
    }
    survey.size = std::uint32_t(successors_.size()) - survey.first;
    return survey;
  }

 private:
  struct Recent {
    typename T::Key key = {};
    Price price = {};
    std::int8_t holder_moves = -1;
  };

  static constexpr std::size_t kMostRecent = 1 << 14;

  // A move that forces the reply is the likeliest to settle the position, so those go first.
  void list_successors(T& traits, const Graph& graph, const State& state) {
    traits.candidates(state, moves_);
    next_.clear();
    std::size_t forcing = 0;
    for (const auto& move : moves_) {
      const State& next = next_.emplace_back(traits.game.after(state, move));
      graph.prefetch(traits.key(next));
      if (!traits.is_quiet(next)) std::swap(next_.back(), next_[forcing++]);
    }
  }

  // Neighbouring leaves share successors, which the graph lacks if they are settled or just found.
  Price price_of(T& traits, const Leaves<T>& leaves, const State& state, bool holder_moves,
                 int& nodes) {
    const auto key = traits.key(state);
    Recent& recent = recent_[hash_of(key) & (recent_.size() - 1)];
    if (recent.holder_moves != holder_moves || !same_key(recent.key, key))
      recent = {key, leaves.price(traits, state, holder_moves, nodes), holder_moves};
    return recent.price;
  }

  typename T::Moves moves_;
  std::vector<State> next_;
  std::vector<Successor> successors_;
  std::vector<Recent> recent_;
};

}  // namespace gamechest::search
