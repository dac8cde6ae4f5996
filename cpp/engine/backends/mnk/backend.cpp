// Tic-tac-toe and goban: the proof search for two players, and a look at the threats for more.
#include <map>

#include "engine/backends/backends.hpp"
#include "engine/backends/mnk/traits.hpp"
#include "engine/backends/searching.hpp"
#include "games/mnk/tactics.hpp"

namespace gamechest {
namespace {

class MnkBackend : public Backend {
 public:
  explicit MnkBackend(const Mnk& rules) : rules_(rules) {}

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
  MnkMove move_of(Action action) const { return rules->move_of(action); }
  Action action_of(MnkMove move) const { return rules->action_of(move); }
};

class DuelBackend final : public MnkBackend {
 public:
  DuelBackend(const Mnk& rules, const Settings& settings)
      : MnkBackend(rules),
        line_bytes_(std::min(settings.memory, kLineBytes)),
        searches_({&rules_}, settings.memory, settings.threads) {}

  Answer prove(const Position& position, const Limits& limits, Control& control) override {
    return searches_.prove(Traits(rules_), position, limits, control);
  }

  bool can_think() const override { return true; }
  Answer think(const Question& question, const Limits& limits, Control& control) override {
    return searches_.think(Traits(rules_), question, limits, control);
  }

  // A proof needs only one drawing move.
  void add_equal_moves(const Position& position, const Limits& limits, Answer& answer) override {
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
      if (is_new && !known->second && nodes_left > 0) {
        Control control;
        const Answer reply = prove(next, {.nodes = nodes_left}, control);
        nodes_left -= *reply.nodes;
        *answer.nodes += *reply.nodes;
        known->second = reply.outcome;
      }
      if (std::ranges::count(answer.best_moves, move)) continue;
      if (known->second == Outcome::kDraw) answer.best_moves.push_back(move);
      if (!known->second) answer.best_moves_complete = false;
    }
  }

  // A drawn line goes on to the end of the game, for as long as each move is proven.
  std::vector<Action> sequel(const Position& start) override {
    // A line may be read while another thread is using `searches_`.
    Searches<Traits, DuelCoding> searches({&rules_}, line_bytes_, 1);
    Control control;
    std::vector<Action> line;
    for (Position position = start; is_placing(std::get<MnkBoard>(position));) {
      const Answer found =
          searches.prove(Traits(rules_), position, {.nodes = kNodesForLineStep}, control);
      if (found.outcome != Outcome::kDraw) break;
      for (const Action move : found.line) position = after(position, line.emplace_back(move));
    }
    return line;
  }

  std::size_t search_memory() const override { return searches_.memory_used(); }
  void forget_searches() override { searches_.forget(); }

 private:
  using Traits = search::MnkTraits;

  static constexpr std::int64_t kNodesForOtherDraws = 100'000;
  static constexpr double kSecondsForOtherDraws = 0.2;
  static constexpr std::int64_t kNodesForLineStep = 1'000'000;
  static constexpr std::size_t kLineBytes = 32'000'000;

  bool is_placing(const MnkBoard& board) const {
    return !rules_.is_over(board) && rules_.is_placing(board.marks[board.turn]);
  }

  const std::size_t line_bytes_;
  Searches<Traits, DuelCoding> searches_;
};

// With three or four players, only a win on the next move is proven.
class PartyBackend final : public MnkBackend {
 public:
  using MnkBackend::MnkBackend;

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

  Answer prove(const Position& position, const Limits&, Control&) override {
    return *recall(position);
  }
};

}  // namespace

std::unique_ptr<Backend> mnk_backend(const Mnk& rules, const Settings& settings) {
  if (rules.players() == 2) return std::make_unique<DuelBackend>(rules, settings);
  return std::make_unique<PartyBackend>(rules);
}

}  // namespace gamechest
