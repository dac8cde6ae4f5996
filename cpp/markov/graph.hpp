// A listed game, and its strongly connected components.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "support/control.hpp"

namespace gamechest::markov {

using Node = std::int32_t;

// A node's turn is the seat that decides there, or one of these.
constexpr std::int16_t kChance = -1, kLeaf = -2;

// Node n leads to targets[i] with chances[i], for i from starts[n] to starts[n + 1].
struct Graph {
  int players;
  std::span<const std::int16_t> turns;
  std::span<const std::int64_t> starts;
  std::span<const Node> targets;
  std::span<const double> chances;

  Node size() const { return static_cast<Node>(turns.size()); }
  std::span<const Node> successors(Node node) const {
    return {targets.data() + starts[node], targets.data() + starts[node + 1]};
  }

  // Throws std::invalid_argument unless every index is in range and only leaves have no edges.
  void check() const;
};

// Visits each component after all that it leads to. Its nodes come in depth-first postorder, so
// most edges within it point to earlier nodes.
void for_each_component(const Graph& graph, const Control& control,
                        const std::function<void(std::span<const Node>)>& visit);

}  // namespace gamechest::markov
