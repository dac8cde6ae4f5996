// What every backend that searches has in common.
#pragma once

#include "engine/backends/answer.hpp"
#include "proof/proof_search.hpp"
#include "search/play_search.hpp"

namespace gamechest {

// The two searches of one game, which take turns with the memory. `Coding` converts: it has
// `state_of(Position)`, `move_of(Action)` and `action_of(Move)`.
template <class T, class Coding>
class Searches {
 public:
  using Move = typename T::Move;

  Searches(Coding coding, std::size_t bytes, int threads)
      : coding_(coding), bytes_(bytes), threads_(threads), proving_(bytes), playing_(bytes / 2) {}

  Answer prove(const T& traits, const Position& position, const Limits& limits, Control& control) {
    if (playing_.memory_used() > bytes_ / kIdleShare) playing_.forget();
    const auto state = coding_.state_of(position);
    return answer_of(proving_.solve(traits, state, limits, threads_for(limits), control));
  }

  Answer think(const T& traits, const Question& question, const Limits& limits, Control& control) {
    if (proving_.memory_used() > bytes_ / kIdleShare) proving_.forget();
    std::vector<typename T::Key> past;
    for (const Position& each : question.past) past.push_back(traits.key(coding_.state_of(each)));
    std::vector<Move> moves;
    for (const Action action : question.moves) moves.push_back(coding_.move_of(action));
    // What the table has proven would make every move look alike again.
    std::optional<search::PlaySearch<T>> unbiased;
    if (question.ignores_proofs) unbiased.emplace(bytes_ / 4);
    Answer answer = answer_of((unbiased ? *unbiased : playing_)
                                  .think(traits,
                                         {coding_.state_of(question.position), past, moves,
                                          question.saves_time, question.resume},
                                         limits, threads_for(limits), control));
    answer.best_moves_complete &= question.moves.empty();
    return answer;
  }

  std::size_t memory_used() const { return proving_.memory_used() + playing_.memory_used(); }

  void forget() {
    proving_.forget();
    playing_.forget();
  }

 private:
  // The search that is not running may keep this fraction of the memory.
  static constexpr std::size_t kIdleShare = 32;

  // Threads race, and a node limit is given in order to get the same answer every time.
  int threads_for(const Limits& limits) const { return limits.nodes ? 1 : threads_; }

  Answer answer_of(const search::Report<Move>& report) const {
    Answer answer{.outcome = report.outcome,
                  .distance = report.distance,
                  .score = report.score,
                  .nodes = report.nodes,
                  .cannot_lose = report.cannot_lose,
                  .cannot_win = report.cannot_win,
                  .best_moves_complete = report.best_moves_complete};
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
    for (const Move& move : report.best_moves) answer.best_moves.push_back(coding_.action_of(move));
    for (const Move& move : report.line) answer.line.push_back(coding_.action_of(move));
    return answer;
  }

  const Coding coding_;
  const std::size_t bytes_;
  const int threads_;
  search::ProofSearch<T> proving_;
  search::PlaySearch<T> playing_;
};

}  // namespace gamechest
