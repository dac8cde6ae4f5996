#include "engine/move_values.hpp"

namespace gamechest {
namespace {

// A quick pass settles the easy moves, so that the hard ones share the rest evenly.
constexpr double kPassShares[] = {0.25, 1};

// Wins of unknown length are in no order that is sure to make progress, but the position's own best
// move is. The table holds the proofs by now, so finding it takes few nodes.
void put_progress_first(Prover& prover, Problem problem, std::vector<Answer>& ranking,
                        Control& control) {
  constexpr std::int64_t kNodes = 1 << 22;
  const auto wins = std::ranges::count(ranking, Outcome::kWin, &Answer::outcome);
  if (wins < 2 || std::all_of(
                      ranking.begin(), ranking.begin() + wins,
                      [](const Answer& each) { return each.distance.has_value(); })) {
    return;
  }
  problem.order.wants_distance = false;
  problem.growth = nullptr;
  const Answer whole = prove_within(prover, problem, {.nodes = kNodes}, control);
  if (whole.outcome != Outcome::kWin) return;
  const auto is_best = [&](const Answer& each) { return each.line[0] == whole.best_moves[0]; };
  std::stable_partition(ranking.begin(), ranking.begin() + wins, is_best);
}

}  // namespace

Answer prove_within(Prover& prover, const Problem& problem, const Limits& limits,
                    Control& control) {
  const Control::Deadline deadline(control, limits);
  Answer answer = prover.prove(problem, limits, control);
  if (control.stop) throw Stopped();
  return answer;
}

std::vector<Answer> prove_each_move(const Backend& backend, const Problem& problem,
                                    const Limits& limits, Control& control) {
  const std::vector<Action> moves = backend.referee->moves(problem.position);
  const auto after = [&](Action move) { return backend.referee->after(problem.position, move); };
  std::vector<Answer> replies;
  for (const Action move : moves) {
    replies.push_back(backend.tables->recall(after(move)).value_or(Answer{}));
  }
  const auto is_open = [](const Answer& reply) { return !reply.outcome; };
  Limits left = limits;
  for (const double pass_share : kPassShares) {
    const double open = double(std::ranges::count_if(replies, is_open));
    for (std::size_t at = 0, done = 0; at < moves.size(); ++at) {
      Answer& reply = replies[at];
      if (!is_open(reply)) continue;
      const double share = pass_share / (open - done++ * pass_share);
      Limits part = left.with_time_share(share);
      if (left.nodes) part.nodes = std::min(*left.nodes, std::int64_t(*left.nodes * share));
      Answer found =
          prove_within(*backend.prover, {after(moves[at]), {.wants_move = false}, problem.growth},
                       part, control);
      if (left.nodes) *left.nodes -= found.nodes.value_or(0);
      if (found.status == Answer::Status::kUnknown && reply.nodes) continue;
      if (reply.nodes) *found.nodes += *reply.nodes;
      reply = std::move(found);
    }
  }
  for (std::size_t at = 0; at < moves.size(); ++at)
    replies[at] = answer_before(moves[at], replies[at]);
  sort_best_first(replies);
  put_progress_first(*backend.prover, problem, replies, control);
  mark_only_best(replies);
  return replies;
}

}  // namespace gamechest
