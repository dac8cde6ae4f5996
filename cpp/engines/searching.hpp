// What every backend that searches has in common.
#pragma once

#include "engines/answer.hpp"
#include "search/report.hpp"

namespace gamechest {

// Threads race, and a node limit is given in order to get the same answer every time.
inline int threads_for(const Limits& limits, int threads) { return limits.nodes ? 1 : threads; }

template <class Move>
Answer answer_of(const search::Report<Move>& report, auto&& action_of) {
  Answer answer{.outcome = report.outcome, .distance = report.distance, .nodes = report.nodes};
  if (!report.score) {
    answer.method = "the limit was reached before any move was searched";
  } else if (report.outcome) {
    answer.status = Answer::Status::kProven;
    answer.method = report.best_moves.empty() ? kGameIsOver : "proof search";
  } else {
    answer.status = Answer::Status::kEstimated;
    answer.depth = std::max(report.depth, 1);
    answer.method = "alpha-beta search to depth " + std::to_string(*answer.depth);
  }
  answer.score = report.score;
  for (const Move& move : report.best_moves) answer.best_moves.push_back(action_of(move));
  for (const Move& move : report.line) answer.line.push_back(action_of(move));
  return answer;
}

}  // namespace gamechest
