#include "engine/move_values.hpp"

#include <climits>
#include <tuple>

namespace gamechest {
namespace {

// A quick pass settles the easy moves, so that the hard ones share the rest evenly.
constexpr double kPassShares[] = {0.25, 1};

// Quick wins, slow wins, draws and estimates, the unknown, slow losses, quick losses.
std::tuple<int, int, int> merit(const Answer& answer) {
  const int distance = answer.distance.value_or(INT_MAX), score = answer.score.value_or(0);
  if (answer.outcome == Outcome::kWin) return {3, -distance, score};
  if (answer.outcome == Outcome::kLoss) return {0, distance, score};
  if (answer.outcome == Outcome::kDraw) return {2, 0, 1};  // Above an estimate that is only level.
  return {answer.score ? 2 : 1, score, 0};
}

bool is_proven_worse(const Answer& move, const Answer& best) {
  if (move.at_most() < best.at_least()) return true;
  if (move.outcome != best.outcome || !move.distance || !best.distance) return false;
  return best.outcome == Outcome::kLoss ? move.distance < best.distance
                                        : move.distance > best.distance;
}

}  // namespace

Answer answer_before(Action move, Answer reply) {
  if (reply.outcome) reply.outcome = -*reply.outcome;
  if (reply.distance) ++*reply.distance;
  if (reply.score) reply.score = -*reply.score;
  std::swap(reply.cannot_lose, reply.cannot_win);
  reply.best_moves = {move};
  reply.best_moves_complete = false;
  reply.line.insert(reply.line.begin(), move);
  return reply;
}

void sort_best_first(std::vector<Answer>& answers) {
  std::ranges::stable_sort(answers, std::greater(), merit);
}

void mark_only_best(std::vector<Answer>& ranking) {
  if (ranking.empty()) return;
  ranking[0].best_moves_complete =
      std::all_of(ranking.begin() + 1, ranking.end(),
                  [&](const Answer& other) { return is_proven_worse(other, ranking[0]); });
}

std::optional<std::vector<Answer>> recall_each_move(Backend& backend, const Position& position) {
  auto ranking = backend.recall_moves(position);
  if (ranking) mark_only_best(*ranking);
  return ranking;
}

Answer prove_within(Backend& backend, const Position& position, const Limits& limits,
                    Control& control) {
  const Control::Deadline deadline(control, limits);
  Answer answer = backend.prove(position, limits, control);
  if (control.stop) throw Stopped();
  return answer;
}

std::vector<Answer> prove_each_move(Backend& backend, const Position& position,
                                    const Limits& limits, Control& control,
                                    std::vector<Answer> earlier) {
  std::vector<Action> moves = backend.moves(position);
  std::erase_if(earlier, [](const Answer& answer) { return !answer.outcome; });
  for (const Answer& answer : earlier) std::erase(moves, answer.best_moves[0]);
  std::vector<Answer> replies;
  for (const Action move : moves) {
    replies.push_back(backend.recall(backend.after(position, move)).value_or(Answer{}));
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
      Answer found = prove_within(backend, backend.after(position, moves[at]), part, control);
      if (left.nodes) *left.nodes -= found.nodes.value_or(0);
      if (found.status == Answer::Status::kUnknown && reply.nodes) continue;
      if (reply.nodes) *found.nodes += *reply.nodes;
      reply = std::move(found);
    }
  }
  for (std::size_t at = 0; at < moves.size(); ++at)
    replies[at] = answer_before(moves[at], replies[at]);
  replies.insert(replies.end(), earlier.begin(), earlier.end());
  sort_best_first(replies);
  mark_only_best(replies);
  return replies;
}

}  // namespace gamechest
