#include "engine/playing.hpp"

#include <algorithm>

#include "engine/move_values.hpp"
#include "search/value.hpp"

namespace gamechest {
namespace {

Answer think(const Backend& backend, const Question& question, const Limits& limits,
             Control& control) {
  const Control::Deadline deadline(control, limits);
  Answer answer = backend.player->think(question, limits, control);
  if (control.stop) throw Stopped();
  return answer;
}

// Every move, best first, where that takes no search.
std::optional<std::vector<Answer>> known_ranking(const Backend& backend, const Position& position,
                                                 Control& control) {
  if (auto ranking = backend.tables->recall_moves(position)) return ranking;
  if (backend.player) return std::nullopt;
  return prove_each_move(backend, {position}, {}, control);
}

class MoveChooser {
 public:
  MoveChooser(const Backend& backend, const Situation& situation, const Limits& limits,
              Control& control)
      : backend_(backend), situation_(situation), limits_(limits), control_(control) {}

  Answer choose() {
    const std::vector<Action> moves = backend_.referee->moves(situation_.position);
    if (moves.size() == 1) return only(moves[0], "the only move");
    for (const Action move : moves) {
      if (stall_outcome(move) == Outcome::kWin) return only(move, "a stall that wins");
    }
    if (!backend_.player) return known_ranking(backend_, situation_.position, control_)->at(0);
    std::optional<Answer> answer = by_tables(moves);
    return answer ? *answer : by_search(moves);
  }

 private:
  static Answer only(Action move, const char* method) {
    return {.method = method, .best_moves = {move}, .line = {move}};
  }

  std::optional<Outcome> stall_outcome(Action move) const {
    return backend_.referee->stall_outcome(situation_, move);
  }

  // Nothing unless the tables hold the position after each move.
  std::optional<Answer> by_tables(const std::vector<Action>& moves) {
    if (!backend_.tables->probe(situation_.position)) return std::nullopt;
    Outcome best = Outcome::kLoss;
    std::vector<Action> keeping;
    for (const Action move : moves) {
      const auto reply = backend_.tables->probe(backend_.referee->after(situation_.position, move));
      if (!reply) return std::nullopt;
      const Outcome outcome = stall_outcome(move).value_or(-reply->outcome);
      if (outcome > best) best = outcome, keeping.clear();
      if (outcome == best) keeping.push_back(move);
    }
    // With DTW, the quickest win or the slowest loss. Drawing moves have no such order.
    const bool needs_order = best != Outcome::kDraw || keeping.size() == 1;
    for (const Answer& ranked :
         backend_.tables->recall_moves(situation_.position).value_or(std::vector<Answer>{})) {
      if (needs_order && std::ranges::count(keeping, ranked.best_moves[0])) return ranked;
    }
    if (keeping.size() == 1) return only(keeping[0], "endgame tables");
    if (best == Outcome::kWin) {
      const Control::Deadline deadline(control_, limits_.with_time_share(0.5));
      for (const Action move : backend_.prover->sequel(situation_.position, control_)) {
        if (std::ranges::count(keeping, move)) return with_outcome(only(move, ""), best);
      }
    }
    // Failing that, a win by WDL alone makes progress by heading for smaller tables.
    Answer chosen = best == Outcome::kWin ? search({.moves = keeping, .leaves_own_tables = true})
                                          : search({.moves = keeping, .ignores_proofs = true});
    return with_outcome(std::move(chosen), best);
  }

  Answer by_search(const std::vector<Action>& moves) {
    Answer answer = search({});
    if (!answer.outcome) return answer;
    // A proof knows nothing of the match, so its move may stall a win, or miss a stall that draws.
    std::vector<Action> going_on = moves;
    std::erase_if(going_on, [&](Action move) { return stall_outcome(move).has_value(); });
    const std::optional<Outcome> stall = stall_outcome(answer.best_moves[0]);
    if (stall && *stall < *answer.outcome && !going_on.empty()) {
      const Answer other = search({.moves = going_on});
      if (other.score > 0 || stall == Outcome::kLoss) return other;
    }
    if (answer.outcome == Outcome::kWin) return answer;
    for (const Action move : moves) {
      if (stall_outcome(move) > answer.outcome) return only(move, "a stall that draws");
    }
    if (answer.best_moves.size() == 1 || search::reaches_end(*answer.score)) return answer;
    Answer practical = search({.moves = answer.best_moves, .ignores_proofs = true});
    return practical.score ? with_outcome(std::move(practical), *answer.outcome) : answer;
  }

  // The outcome is the position's, though the search that chose the move didn't know it.
  static Answer with_outcome(Answer chosen, Outcome outcome) {
    return {.status = Answer::Status::kProven,
            .method = "the best practical chance among equal moves",
            .outcome = outcome,
            .nodes = chosen.nodes,
            .best_moves = {chosen.best_moves[0]},
            .line = {chosen.best_moves[0]}};
  }

  Answer search(Question question) {
    question.position = situation_.position;
    question.past = situation_.past;
    question.saves_time = true;
    Answer answer = think(backend_, question, limits_, control_);
    if (limits_.nodes) *limits_.nodes -= std::min(*limits_.nodes, *answer.nodes);
    answer.nodes = nodes_ += *answer.nodes;
    return answer;
  }

  const Backend& backend_;
  const Situation& situation_;
  Limits limits_;
  Control& control_;
  std::int64_t nodes_ = 0;
};

}  // namespace

Answer choose_move(const Backend& backend, const Situation& situation, const Limits& limits,
                   Control& control) {
  return MoveChooser(backend, situation, limits, control).choose();
}

Analysis::Analysis(const Backend& backend, Situation situation, std::vector<Action> moves,
                   int lines, const Limits& limits)
    : backend_(backend),
      situation_(std::move(situation)),
      moves_(moves.empty() ? backend.referee->moves(situation_.position) : std::move(moves)),
      lines_(std::min<std::size_t>(lines, moves_.size())),
      limits_(limits),
      scores_(lines_),
      is_finished_(moves_.empty()) {}

std::vector<Answer> Analysis::deepen(Control& control) {
  if (is_finished_) return {};
  if (auto known = known_ranking(backend_, situation_.position, control)) {
    is_finished_ = true;
    std::erase_if(*known, [&](const Answer& each) {
      return !std::ranges::count(moves_, each.best_moves[0]);
    });
    known->resize(lines_);
    return *known;
  }
  control.begin("searching", limits_);
  std::vector<Answer> lines = search_lines(control);
  is_finished_ =
      std::ranges::all_of(lines, [](const Answer& line) { return line.outcome.has_value(); }) ||
      ++depth_ >= std::min(limits_.depth.value_or(search::kMostDepth), search::kMostDepth);
  for (Answer& line : lines) {
    const Action move = line.best_moves[0];
    // The tables may know a move exactly while its rivals are still open.
    const auto reply = backend_.tables->recall(backend_.referee->after(situation_.position, move));
    if (reply) line = answer_before(move, *reply);
    line.best_moves = {move};
    line.nodes = nodes_;
  }
  sort_best_first(lines);
  if (lines.size() == backend_.referee->moves(situation_.position).size()) mark_only_best(lines);
  return lines;
}

// Each line is the best of the moves that the lines before it have left. None if cut short.
std::vector<Answer> Analysis::search_lines(Control& control) {
  std::vector<Answer> lines;
  for (std::size_t line = 0; line < lines_; ++line) {
    Limits left = limits_;
    left.depth = depth_ + 1;
    if (left.nodes) *left.nodes -= nodes_;
    const auto rest = moves_.begin() + std::ptrdiff_t(line);
    const Question question{.position = situation_.position,
                            .past = situation_.past,
                            .moves = {rest, moves_.end()},
                            .resume = {depth_, scores_[line], nodes_}};
    const Answer& answer = lines.emplace_back(think(backend_, question, left, control));
    nodes_ += *answer.nodes;
    if (!answer.outcome && (!answer.score || answer.depth < left.depth)) return {};
    scores_[line] = std::clamp(*answer.score, -search::kMostEvaluation, search::kMostEvaluation);
    const auto best = std::ranges::find(moves_, answer.best_moves[0]);
    std::rotate(rest, best, best + 1);
  }
  return lines;
}

}  // namespace gamechest
