// Tic-tac-toe and goban: the proof search for two players, and a look at the threats for more.
#include <map>

#include "engine/backends/backend.hpp"
#include "engine/backends/mnk/draw_prover.hpp"
#include "engine/backends/mnk/traits.hpp"
#include "engine/backends/searches.hpp"
#include "games/mnk/tactics.hpp"

namespace gamechest {
namespace {

class MnkReferee : public Referee {
 public:
  explicit MnkReferee(const Mnk& rules) : rules_(rules) {}

  std::vector<Action> moves(const Position& position) const final {
    Mnk::Moves moves;
    rules_.generate(std::get<MnkBoard>(position), moves);
    std::vector<Action> actions;
    for (const MnkMove move : moves) actions.push_back(rules_.action_of(move));
    return actions;
  }

  Position after(const Position& position, Action action) const final {
    return rules_.after(std::get<MnkBoard>(position), rules_.move_of(action));
  }

 protected:
  const Mnk rules_;
};

// See `Searches`.
struct DuelCoding {
  const Mnk* rules;

  static MnkDuel::State state_of(const Position& position) {
    return MnkDuel::state_of(std::get<MnkBoard>(position));
  }
  MnkMove move_of(const MnkDuel::State&, Action action) const { return rules->move_of(action); }
  Action action_of(const MnkDuel::State&, MnkMove move) const { return rules->action_of(move); }
};

class DuelBackend final : public MnkReferee, public Prover, public Player {
 public:
  DuelBackend(const Mnk& rules, const Settings& settings, MemoryBudget& budget)
      : MnkReferee(rules),
        memory_{settings.memory, &budget},
        threads_(settings.threads),
        searches_({&rules_}, settings, budget) {}

  Answer prove(const Problem& problem, const Limits& limits, Control& control) override {
    Answer answer = prove_in_turns(problem, limits, control, control);
    if (problem.order.wants_move) add_equal_moves(problem.position, limits, control, answer);
    return answer;
  }

  // Proves Goban's start for both sides. From there, each position has a move that is safe.
  void prepare(Control& control) override {
    const auto draws = defence();
    if (!draws) return;
    control.begin("working out a defence");
    for (Stops stops; !stops.mover || !stops.opponent; control.throw_if_stopped()) {
      control.advance(draws->advance({}, stops, {kRoundOfPreparing, threads_, control}));
    }
  }

  Answer think(const Question& question, const Limits& limits, Control& control) override {
    const auto search = [&](const Question& asked, const Limits& part) {
      const Control::Deadline deadline(control, part);
      return searches_.think(Traits(rules_), asked, part, control);
    };
    const bool is_to_be_played = question.saves_time && question.moves.empty();
    Question safely = question;
    if (is_to_be_played) safely.moves = safe_moves(question.position, limits, control);
    if (!is_to_be_played || safely.moves.empty()) return search(question, limits);

    // Only a forced win is worth leaving the moves that are proven not to lose.
    Limits part = limits.with_time_share(0.5);
    if (part.nodes) *part.nodes /= 2;
    const Answer bold = search(question, part);
    if (bold.outcome == Outcome::kWin || std::ranges::count(safely.moves, bold.best_moves[0]))
      return bold;
    part = limits;
    if (part.nodes) *part.nodes -= std::min(*part.nodes, *bold.nodes);
    Answer answer = search(safely, part);
    *answer.nodes += *bold.nodes;
    return answer;
  }

  std::unique_ptr<certificate::ClaimSearch> claim_search(ProberSource*) override {
    return searches_.claim_search(Traits(rules_));
  }

  // A drawn line goes on to the end of the game, for as long as each move is proven.
  std::vector<Action> sequel(const Position& position, const Control& control) override {
    if (!is_placing(std::get<MnkBoard>(position))) return {};
    const Answer found = prove_within(position, kNodesForLineStep, control);
    return found.outcome == Outcome::kDraw ? found.line : std::vector<Action>{};
  }

  void forget() override {
    searches_.forget();
    // Goban's defence stays, since a match that is under way relies on it.
    const std::lock_guard lock(mutex_);
    if (MnkDuel{rules_}.is_finite()) draws_.reset();
  }

 private:
  using Traits = search::MnkTraits;
  using Stops = DrawProver::Stops;

  static constexpr std::int64_t kNodesForOtherDraws = 100'000;
  static constexpr double kSecondsForOtherDraws = 0.2;
  static constexpr std::int64_t kNodesForLineStep = 1'000'000;

  static constexpr std::int64_t kFirstRound = 1 << 13, kLargestRound = std::int64_t{1} << 40;
  static constexpr std::int64_t kLargestEvenRound = 1 << 16;  // Most wins are found by then.
  static constexpr std::int64_t kRoundOfPreparing = 1 << 18;
  static constexpr int kDrawish = 150;

  // Null if there is none for this game.
  std::shared_ptr<DrawProver> draw_prover() {
    const std::lock_guard lock(mutex_);
    if (!draws_)
      draws_ = MnkDuel{rules_}.is_finite() ? placing_draws(rules_, memory_ / 4)
                                           : goban_draws(rules_, memory_ / 2);
    return draws_;
  }

  // The same, but only where play may be endless.
  std::shared_ptr<DrawProver> defence() {
    return MnkDuel{rules_}.is_finite() ? nullptr : draw_prover();
  }

  // In endless play, the moves that are proven not to lose. Some of the time may go to proving
  // them.
  std::vector<Action> safe_moves(const Position& position, const Limits& limits, Control& control) {
    const auto draws = defence();
    if (!draws) return {};
    const Control::Deadline deadline(control, limits.with_time_share(0.5));
    Stops stops{false, std::nullopt};
    draws->advance(DuelCoding::state_of(position), stops,
                   {limits.deadline && !limits.nodes ? kLargestRound : 0, threads_, control});
    return actions_of(stops.safe_moves);
  }

  std::vector<Action> actions_of(const std::vector<MnkMove>& found) const {
    std::vector<Action> actions;
    for (const MnkMove move : found) actions.push_back(rules_.action_of(move));
    return actions;
  }

  // The general search finds wins and estimates. It takes turns with the prover of draws for as
  // long as a draw looks possible. `watch` stops the work, and `control` may be the same.
  Answer prove_in_turns(const Problem& problem, const Limits& limits, Control& control,
                        const Control& watch) {
    Stops stops;
    std::int64_t spent = 0;
    const auto allowed = [&](std::int64_t nodes) {
      return std::min(nodes, limits.nodes.value_or(INT64_MAX) - spent);
    };
    const auto has_run_out = [&] { return allowed(1) <= 0 || watch.should_stop(); };
    Answer answer;
    const auto search = [&](std::optional<std::int64_t> nodes) {
      Limits part = limits;
      if (nodes || limits.nodes) part.nodes = allowed(nodes.value_or(INT64_MAX));
      Answer found =
          searches_.prove(Traits(rules_), problem.position, part, problem.order, control);
      spent += *found.nodes;
      if (found.outcome || (!answer.outcome && found.depth >= answer.depth))
        answer = std::move(found);
    };

    // A claim is about one side, and the prover is not troubled with the other.
    const auto& claim = problem.order.claim;
    const bool is_about_mover = claim && claim->is_for_mover == (claim->least == Outcome::kWin);
    const auto is_settled = [&] {
      if (!claim) return answer.outcome || (stops.mover == true && stops.opponent == true);
      if (is_about_mover) return answer.outcome || answer.cannot_win || stops.mover == true;
      return answer.outcome || answer.cannot_lose || stops.opponent == true;
    };
    if (claim) (is_about_mover ? stops.opponent : stops.mover) = false;
    const auto may_draw = [&] {
      if (claim) return !stops.mover || !stops.opponent;
      return stops.mover != false && stops.opponent != false;
    };

    const auto draws = draw_prover();
    for (std::int64_t round = kFirstRound; draws && may_draw() && !is_settled();
         round = std::min(2 * round, kLargestRound)) {
      const bool is_drawish = std::abs(answer.score.value_or(0)) < kDrawish;
      search(is_drawish ? std::max(round / 16, std::min(round, kLargestEvenRound)) : 8 * round);
      if (is_settled() || has_run_out()) break;
      const std::int64_t nodes =
          draws->advance(DuelCoding::state_of(problem.position), stops,
                         {allowed(round), limits.nodes ? 1 : threads_, watch});
      spent += nodes;
      control.advance(nodes);
    }
    // A round may have ended before a win's distance was found.
    const bool lacks_distance =
        answer.outcome && answer.outcome != Outcome::kDraw && !answer.distance;
    if (!spent ||
        ((!is_settled() || (lacks_distance && !problem.order.wants_only_bounds)) && !has_run_out()))
      search({});
    if (!answer.outcome) include(stops, problem, answer);
    answer.nodes = spent;
    return answer;
  }

  // Adds what the prover of draws has shown to an estimate.
  void include(const Stops& stops, const Problem& problem, Answer& answer) const {
    answer.cannot_win |= stops.mover == true;
    std::vector<Action> safe = actions_of(stops.safe_moves);
    if (!answer.best_moves.empty()) {
      std::ranges::stable_partition(safe,
                                    [&](Action move) { return move == answer.best_moves[0]; });
      if (answer.cannot_lose && safe.empty()) safe = {answer.best_moves[0]};
    }
    if (answer.cannot_win && !safe.empty()) {
      const bool has_all = safe.size() == moves(problem.position).size();
      answer = {.status = Answer::Status::kProven,
                .method = "a defence for each side",
                .outcome = Outcome::kDraw,
                .score = 0,
                .best_moves = safe,
                .line = {safe[0]},
                .best_moves_complete = has_all};
    } else if (!answer.score) {
      return;
    } else if (answer.cannot_win) {
      answer.score = std::min(*answer.score, 0);
    } else if (!safe.empty() && !answer.cannot_lose &&
               (answer.score <= 0 || safe[0] == answer.best_moves[0] ||
                problem.order.wants_only_bounds)) {
      // As in the general search, a move that looks like winning is not given up for a safe one.
      answer.cannot_lose = true;
      answer.score = std::max(*answer.score, 0);
      answer.best_moves = answer.line = {safe[0]};
    }
  }

  Answer prove_within(const Position& position, std::int64_t nodes, const Control& watch) {
    Control control;
    return prove_in_turns({position}, {.nodes = nodes}, control, watch);
  }

  // A proof needs only one drawing move.
  void add_equal_moves(const Position& position, const Limits& limits, const Control& control,
                       Answer& answer) {
    if (answer.outcome != Outcome::kDraw || answer.best_moves_complete) return;
    std::int64_t nodes_left = kNodesForOtherDraws;
    if (limits.nodes) nodes_left = std::min(nodes_left, *limits.nodes - *answer.nodes);
    if (limits.deadline && *limits.seconds_left() < kSecondsForOtherDraws) nodes_left = 0;
    const Traits traits(rules_);
    std::map<Traits::Key, std::optional<Outcome>> replies;  // Mirror images share a key.
    answer.best_moves_complete = true;
    for (const Action move : moves(position)) {
      const Position next = after(position, move);
      const auto [known, is_new] = replies.try_emplace(traits.key(DuelCoding::state_of(next)));
      if (is_new && traits.bounds(DuelCoding::state_of(next)).most == Outcome::kDraw) {
        known->second = Outcome::kDraw;
      }
      if (is_new && !known->second && nodes_left > 0 && !control.should_stop()) {
        const Answer reply = prove_within(next, nodes_left, control);
        nodes_left -= *reply.nodes;
        *answer.nodes += *reply.nodes;
        known->second = reply.outcome;
      }
      if (std::ranges::count(answer.best_moves, move)) continue;
      if (known->second == Outcome::kDraw) answer.best_moves.push_back(move);
      if (!known->second) answer.best_moves_complete = false;
    }
  }

  bool is_placing(const MnkBoard& board) const {
    return !rules_.is_over(board) && rules_.is_placing(board.marks[board.turn]);
  }

  const MemoryShare memory_;
  const int threads_;
  Searches<Traits, DuelCoding> searches_;
  std::mutex mutex_;
  std::shared_ptr<DrawProver> draws_;
};

// With three or four players, only a win on the next move is proven.
class PartyBackend final : public MnkReferee, public Tables, public Prover {
 public:
  using MnkReferee::MnkReferee;

  std::optional<std::vector<Answer>> recall_moves(const Position& position) override {
    std::vector<Answer> answers;
    for (const RatedMove& rated : rated_moves(rules_, std::get<MnkBoard>(position))) {
      Answer& answer = answers.emplace_back(
          rated.wins ? Answer{.status = Answer::Status::kProven,
                              .method = "a move completes a row",
                              .distance = 1}
                     : Answer{.status = Answer::Status::kEstimated,
                              .method = "blocking threats, then counting open lines",
                              .score = rated.evaluation});
      answer.best_moves = answer.line = {rules_.action_of(rated.move)};
    }
    mark_only_best(answers);
    return answers;
  }

  std::optional<Answer> recall(const Position& position) override {
    const std::vector<Answer> ranked = *recall_moves(position);
    if (ranked.empty()) {
      Answer over{Answer::Status::kProven, kGameIsOver};
      if (rules_.winner(std::get<MnkBoard>(position)) >= 0) over.distance = 0;
      return over;
    }
    Answer best = ranked[0];
    best.best_moves_complete = best.distance.has_value();
    for (std::size_t at = 1; at < ranked.size() && ranked[at].distance; ++at) {
      best.best_moves.push_back(ranked[at].best_moves[0]);
    }
    return best;
  }

  Answer prove(const Problem& problem, const Limits&, Control&) override {
    return *recall(problem.position);
  }
};

}  // namespace

Backend mnk_backend(const Mnk& rules, const Settings& settings, MemoryBudget& budget) {
  if (rules.players() > 2) return Backend(std::make_shared<PartyBackend>(rules));
  return Backend(std::make_shared<DuelBackend>(rules, settings, budget));
}

}  // namespace gamechest
