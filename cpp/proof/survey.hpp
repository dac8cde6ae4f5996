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
  using Index = typename Graph::Index;

  struct Successor {
    State state;
    Index link;  // None if it was not in the graph.
    Price price;
  };

  struct Survey {
    Index leaf;
    std::uint32_t first = 0, size = 0;  // Among its run's successors.
    std::optional<float> cost = {};     // If the leaf is settled without them.
    int plies_after = -1;               // Of a win that was proven before.
    int nodes = 0;
  };

  // Neighbouring leaves, which have much in common. They go through each stage together, so that
  // their waits for memory overlap.
  struct Run {
    std::vector<Survey> surveys;
    std::vector<Successor> successors;
    bool is_surveyed = false;

    std::span<const Successor> successors_of(const Survey& survey) const {
      return std::span(successors).subspan(survey.first, survey.size);
    }
  };

  // Drops the prices that it remembers, which new tables may have changed.
  void forget() { recent_.clear(); }

  void suit(const Graph& graph) {
    const std::size_t wanted = std::min<std::size_t>(std::bit_ceil(graph.size()), kMostRecent);
    if (recent_.size() < wanted) recent_.assign(wanted, {});
  }

  // One successor that settles a leaf is given alone.
  void survey(Worker<T>& worker, Graph& graph, const Leaves<T>& leaves, Run& run) {
    T& traits = worker.traits;
    for (const Survey& survey : run.surveys) __builtin_prefetch(&graph[survey.leaf]);
    next_.clear();
    for (Survey& survey : run.surveys) {
      worker.table.prefetch(traits.key(graph[survey.leaf].state));
      survey.first = std::uint32_t(next_.size());
      list_successors(traits, graph, graph[survey.leaf].state);
      survey.size = std::uint32_t(next_.size()) - survey.first;
    }
    for (const State& next : next_) {
      if (!graph.prefetch_node(traits.key(next))) __builtin_prefetch(&recent(traits.key(next)));
    }
    run.successors.reserve(next_.size());
    for (Survey& survey : run.surveys) price(worker, graph, leaves, survey, run.successors);
    run.is_surveyed = true;
  }

 private:
  struct Recent {
    typename T::Key key = {};
    Price price = {};
    std::int8_t holder_moves = -1;
  };

  static constexpr std::size_t kMostRecent = 1 << 14;

  Recent& recent(const typename T::Key& key) {
    return recent_[hash_of(key) & (recent_.size() - 1)];
  }

  // A move that forces the reply is the likeliest to settle the position, so those go first.
  void list_successors(T& traits, const Graph& graph, const State& state) {
    traits.candidates(state, moves_);
    std::size_t forcing = next_.size();
    for (const auto& move : moves_) {
      const State& next = next_.emplace_back(traits.game.after(state, move));
      graph.prefetch(traits.key(next));
      if (!traits.is_quiet(next)) std::swap(next_.back(), next_[forcing++]);
    }
  }

  // The survey's range is of `next_` before this, and of `successors` after.
  void price(Worker<T>& worker, Graph& graph, const Leaves<T>& leaves, Survey& survey,
             std::vector<Successor>& successors) {
    T& traits = worker.traits;
    const auto listed = std::span(next_).subspan(survey.first, survey.size);
    const State& state = graph[survey.leaf].state;
    const bool holder_moves = graph[survey.leaf].holder_moves;
    survey.first = std::uint32_t(successors.size());
    survey.size = 0;
    // The root's proof must come with a move.
    const Value known =
        survey.leaf == Graph::kRoot ? Value{} : worker.table.find(traits.key(state)).proven();
    if ((survey.cost = leaves.cost_by(known, holder_moves))) {
      if (is_decisive(known.score)) survey.plies_after = plies_of(known.score) - 1;
      return;
    }
    if (listed.empty()) survey.cost = leaves.final_cost(traits, state, holder_moves);
    for (const State& next : listed) {
      const Index link = graph.find(traits, next, !holder_moves);
      const Price price = link ? Price{graph[link].cost}
                               : price_of(traits, leaves, next, !holder_moves, survey.nodes);
      const bool settles = price.cost == (holder_moves ? kHolds : kFails);
      if (settles) successors.resize(survey.first);
      successors.push_back({next, link, price});
      if (settles) break;
    }
    survey.size = std::uint32_t(successors.size()) - survey.first;
  }

  // Neighbouring leaves share successors, which the graph lacks if they are settled or just found.
  Price price_of(T& traits, const Leaves<T>& leaves, const State& state, bool holder_moves,
                 int& nodes) {
    const auto key = traits.key(state);
    Recent& last = recent(key);
    if (last.holder_moves != holder_moves || !same_key(last.key, key))
      last = {key, leaves.price(traits, state, holder_moves, nodes), holder_moves};
    return last.price;
  }

  typename T::Moves moves_;
  std::vector<State> next_;
  std::vector<Recent> recent_;
};

}  // namespace gamechest::search
