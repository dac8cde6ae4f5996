#include "markov/graph.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <vector>

namespace gamechest::markov {

void Graph::check() const {
  bool sound = players >= 1 && turns.size() < std::numeric_limits<Node>::max() &&
               starts.size() == turns.size() + 1 && starts.front() == 0 &&
               starts.back() == std::ssize(targets) && targets.size() == chances.size();
  for (Node node = 0; sound && node < size(); ++node) {
    const bool is_leaf = turns[node] == kLeaf;
    sound = turns[node] >= kLeaf && turns[node] < players &&
            (is_leaf ? starts[node + 1] == starts[node] : starts[node + 1] > starts[node]);
  }
  const auto is_node = [&](Node target) { return target >= 0 && target < size(); };
  if (!sound || !std::all_of(targets.begin(), targets.end(), is_node)) {
    throw std::invalid_argument("the arrays do not describe a graph");
  }
}

// Tarjan's algorithm without recursion. As in Pearce's variant, a node joins the stack of open
// nodes when its search ends, not when it begins.
void for_each_component(const Graph& graph, const Control& control,
                        const std::function<void(std::span<const Node>)>& visit) {
  constexpr Node kUnseen = 0, kClosed = std::numeric_limits<Node>::max();
  struct Frame {
    Node node, number, next_edge;
    std::uint32_t open_before;
  };
  std::vector<Node> low(graph.turns.size(), kUnseen), open;
  std::vector<Frame> path;
  Node seen = 0;
  const auto enter = [&](Node node) {
    low[node] = ++seen;
    path.push_back({node, seen, 0, static_cast<std::uint32_t>(open.size())});
  };
  for (Node root = 0; root < graph.size(); ++root) {
    if (low[root] == kUnseen) enter(root);
    while (!path.empty()) {
      control.throw_if_stopped();
      Frame& frame = path.back();
      const std::span<const Node> successors = graph.successors(frame.node);
      if (frame.next_edge < std::ssize(successors)) {
        const Node target = successors[frame.next_edge];
        if (low[target] == kUnseen) {
          enter(target);
        } else {
          low[frame.node] = std::min(low[frame.node], low[target]);
          ++frame.next_edge;
        }
        continue;
      }
      open.push_back(frame.node);
      if (low[frame.node] == frame.number) {
        const auto component = std::span<const Node>(open).subspan(frame.open_before);
        visit(component);
        for (const Node node : component) low[node] = kClosed;
        open.resize(frame.open_before);
      }
      path.pop_back();
    }
  }
}

}  // namespace gamechest::markov
