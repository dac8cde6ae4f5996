// The values of a listed game, by Gauss-Seidel value iteration on each component in turn.
#pragma once

#include <cstdint>
#include <span>

#include "markov/graph.hpp"
#include "support/control.hpp"

namespace gamechest::markov {

// An entry for each node. The caller fills in the leaves' `rows` and `errors`.
struct Values {
  // `width` numbers a node: each seat's share of the win, then any others, which are carried along.
  // If there is room for a score for each seat, those come next and settle ties between moves.
  // One player alone plays for the score.
  std::span<double> rows;
  int width;
  std::span<double> errors;         // A bound on the error of the shares.
  std::span<std::int32_t> choices;  // The place of the best move among the node's edges.
  std::span<bool> solved;
};

// Leaves a component unsolved, with all that lead to it, if iteration is too slow for it or if
// best play might stay in it for ever. Those need policy iteration.
void iterate_values(const Graph& graph, const Values& values, const Control& control);

}  // namespace gamechest::markov
