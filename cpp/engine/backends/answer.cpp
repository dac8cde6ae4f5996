#include "engine/backends/answer.hpp"

#include <algorithm>
#include <climits>
#include <tuple>

namespace gamechest {
namespace {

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
  reply.pending = Answer::kNothing;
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

}  // namespace gamechest
