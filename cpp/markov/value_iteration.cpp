#include "markov/value_iteration.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <vector>

namespace gamechest::markov {
namespace {

constexpr double kRounding = 1e-15;  // What one node's sum may lose.
constexpr double kTie = 1e-14, kScoreTie = 1e-12;
constexpr double kSettled = 2e-15;
constexpr double kSettledEnough = 1e-13;  // Accepted once rounding stops further progress.
constexpr double kStepsSettled = 0.01;    // The steps only scale the bound, so this will do.
constexpr int kPatience = 256;            // The sweeps in which the change must halve.

class Iteration {
 public:
  Iteration(const Graph& graph, const Values& values, const Control& control)
      : graph_(graph),
        values_(values),
        control_(control),
        steps_(graph.turns.size()),
        inside_(graph.turns.size()) {}

  bool solve(std::span<const Node> component) {
    if (graph_.turns[component[0]] == kLeaf) return true;
    for (const Node node : component) inside_[node] = true;
    bool is_ready = true, has_cycle = false;
    double inherited = 0;
    for (const Node node : component) {
      for (const Node target : graph_.successors(node)) {
        has_cycle |= inside_[target];
        if (inside_[target]) continue;
        is_ready &= values_.solved[target];
        inherited = std::max(inherited, values_.errors[target]);
      }
    }
    double error = kUnbounded;
    if (is_ready) error = has_cycle ? solve_cycles(component) : step_back(component[0]);
    for (const Node node : component) {
      values_.errors[node] = inherited + error;
      inside_[node] = false;
      steps_[node] = 0;
    }
    return error < kUnbounded;
  }

 private:
  static constexpr double kUnbounded = std::numeric_limits<double>::infinity();

  struct Change {
    double shares = 0;
    double relative = 0;  // Of any column, as a part of the largest value.
    double steps = 0;
    bool of_choice = false;
  };

  double* row(Node node) const { return &values_.rows[std::size_t(node) * values_.width]; }
  bool decides(Node node) const { return graph_.turns[node] >= 0; }
  int aim(Node node) const { return graph_.turns[node] + (graph_.players == 1); }
  Node chosen(Node node) const { return graph_.successors(node)[values_.choices[node]]; }

  double best_worth(Node node) const {
    double best = -kUnbounded;
    for (const Node target : graph_.successors(node)) best = std::max(best, row(target)[aim(node)]);
    return best;
  }

  // What the chosen move gives away by counting as tied with a better one.
  double regret(Node node) const {
    if (!decides(node) || graph_.players == 1) return 0;
    return best_worth(node) - row(chosen(node))[aim(node)];
  }

  // The first of the moves with the best chance, and among those with the best score.
  void choose(Node node, double best) {
    const bool has_scores = graph_.players > 1 && values_.width > 2 * graph_.players;
    const std::span<const Node> targets = graph_.successors(node);
    double best_score = -kUnbounded;
    for (std::size_t at = 0; at < targets.size(); ++at) {
      const double* const offer = row(targets[at]) + aim(node);
      const double score = has_scores ? offer[graph_.players] : 0;
      if (*offer >= best - kTie && score > best_score + kScoreTie) {
        best_score = score;
        values_.choices[node] = static_cast<std::int32_t>(at);
      }
    }
  }

  // The mean of `of(target)` over the node's outcomes, or its value after the chosen move.
  template <class Function>
  double expected(Node node, Function of) const {
    if (decides(node)) return of(chosen(node));
    double sum = 0;
    for (std::int64_t edge = graph_.starts[node]; edge < graph_.starts[node + 1]; ++edge) {
      sum += graph_.chances[edge] * of(graph_.targets[edge]);
    }
    return sum;
  }

  double step_back(Node node) {
    if (decides(node)) choose(node, best_worth(node));
    for (int column = 0; column < values_.width; ++column) {
      row(node)[column] = expected(node, [&](Node target) { return row(target)[column]; });
    }
    return kRounding + regret(node);
  }

  Change sweep(std::span<const Node> component) {
    Change change;
    double largest = 1;
    for (const Node node : component) {
      control_.throw_if_stopped();
      if (decides(node)) {
        const double best = best_worth(node);
        if (row(chosen(node))[aim(node)] < best - kTie * std::max(1.0, std::abs(best))) {
          choose(node, best);
          change.of_choice = true;
        }
      }
      for (int column = 0; column < values_.width; ++column) {
        const double value = expected(node, [&](Node target) { return row(target)[column]; });
        const double difference = std::abs(value - row(node)[column]);
        if (column < graph_.players) change.shares = std::max(change.shares, difference);
        change.relative = std::max(change.relative, difference);
        largest = std::max(largest, std::abs(value));
        row(node)[column] = value;
      }
      const double steps = 1 + expected(node, [&](Node target) { return steps_[target]; });
      change.steps = std::max(change.steps, std::abs(steps - steps_[node]));
      steps_[node] = steps;
    }
    change.relative /= largest;
    return change;
  }

  // Returns the bound on the error: a sweep's change bounds each equation's residual, and play
  // meets at most `steps` of those equations, on average, before it leaves the component.
  double solve_cycles(std::span<const Node> component) {
    for (const Node node : component) std::fill_n(row(node), graph_.players, 1.0 / graph_.players);
    Change change;
    double gap_before = kUnbounded;
    for (int sweeps = 1;; ++sweeps) {
      change = sweep(component);
      const bool is_steady = !change.of_choice && change.steps <= kStepsSettled;
      if (is_steady && change.relative <= kSettled) break;
      if (sweeps % kPatience) continue;
      const double gap = std::max(change.relative, change.steps / kStepsSettled * kSettled);
      if (!(gap < gap_before / 2)) {
        if (is_steady && change.relative <= kSettledEnough) break;
        return kUnbounded;
      }
      gap_before = gap;
    }
    double steps = 0, most_regret = 0;
    for (const Node node : component) {
      steps = std::max(steps, steps_[node]);
      most_regret = std::max(most_regret, regret(node));
    }
    const double error = (change.shares + kRounding + most_regret) * steps / (1 - change.steps);
    return can_stay(component, std::max(4 * error, kTie)) ? kUnbounded : error;
  }

  // Whether the seats together could stay in the component for ever, by moves within `slack` of
  // the best. The equations then have many solutions. Clears `inside_` for nodes that can't stay.
  bool can_stay(std::span<const Node> component, double slack) {
    for (;;) {
      control_.throw_if_stopped();
      bool any_stays = false, any_left = false;
      for (const Node node : component) {
        if (!inside_[node]) continue;
        const std::span<const Node> targets = graph_.successors(node);
        if (decides(node)) {
          const double least = best_worth(node) - slack;
          inside_[node] = std::any_of(targets.begin(), targets.end(), [&](Node target) {
            return inside_[target] && row(target)[aim(node)] >= least;
          });
        } else {
          inside_[node] = std::all_of(targets.begin(), targets.end(),
                                      [&](Node target) { return bool(inside_[target]); });
        }
        (inside_[node] ? any_stays : any_left) = true;
      }
      if (!any_stays || !any_left) return any_stays;
    }
  }

  const Graph& graph_;
  const Values& values_;
  const Control& control_;
  std::vector<double> steps_;  // Expected steps until play leaves the component; 0 outside it.
  std::vector<bool> inside_;
};

}  // namespace

void iterate_values(const Graph& graph, const Values& values, const Control& control) {
  graph.check();
  const std::size_t nodes = graph.turns.size();
  if (values.width <= graph.players || values.rows.size() != nodes * values.width ||
      values.errors.size() != nodes || values.choices.size() != nodes ||
      values.solved.size() != nodes) {
    throw std::invalid_argument("the values do not fit the graph");
  }
  std::fill(values.choices.begin(), values.choices.end(), 0);
  Iteration iteration(graph, values, control);
  for_each_component(graph, control, [&](std::span<const Node> component) {
    const bool solved = iteration.solve(component);
    for (const Node node : component) values.solved[node] = solved;
  });
}

}  // namespace gamechest::markov
