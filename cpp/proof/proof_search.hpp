// The proof search for every two-sided game without chance. See search/traits.hpp for its needs.
//
// It works in rounds of growing size. In each, alpha-beta looks for a good move and for long wins,
// an exact search looks for short wins, and proof numbers try to show that a side can
// hold, or win. They share one table, which grows between rounds and is kept from one search to the
// next.
#pragma once

#include <deque>
#include <utility>

#include "proof/order.hpp"
#include "proof/shortest_win.hpp"
#include "proof/side_proof.hpp"
#include "search/conversion.hpp"
#include "support/parallel.hpp"

namespace gamechest::search {

// For one search at a time.
template <SearchTraits T>
class ProofSearch {
 public:
  using State = typename T::State;
  using Move = typename T::Move;

  explicit ProofSearch(MemoryShare memory)
      : memory_(memory), table_(memory / 2), promises_(memory / 64), conversions_(memory / 16) {}

  // Runs until the position is proven, the nodes are spent or `control` stops it, and returns the
  // best it has. `control.done` counts nodes. The traits must always be of the same game.
  // With one thread, the same searches in the same order give the same results.
  Report<Move> solve(const T& traits, const State& state, const Limits& limits,
                     const ProofOrder& order, Control& control) {
    table_.begin_search(order.threads > 1);
    return Attempt(*this, traits, state, limits, order, control).run();
  }

  std::size_t memory_used() const {
    return table_.bytes() + promises_.bytes() + conversions_.bytes();
  }

  // For making certificates: what is proven is in the table, or else was shown to the witness.
  TranspositionTable<typename T::Key>& table() { return table_; }
  typename Worker<T>::Witness witness;

 private:
  class Attempt;

  // Binds the next search in this game to a quicker win, even if the table loses this proof.
  void promise(T& traits, const State& next, int score) {
    if (plies_of(score) <= 2) return;
    typename T::Moves replies;
    traits.game.generate(next, replies);
    promises_.begin_search();
    promises_.make_room(promises_made_ += 8 * replies.size(), Control());
    for (const Move& reply : replies) {
      promises_.store(traits.key(traits.game.after(next, reply)),
                      Entry::of(Value::decisive(score + 2)));
    }
  }

  const MemoryShare memory_;
  TranspositionTable<typename T::Key> table_, promises_, conversions_;
  std::int64_t visited_ = 0, promises_made_ = 0;
};

template <SearchTraits T>
class ProofSearch<T>::Attempt {
 public:
  Attempt(ProofSearch& search, const T& traits, const State& state, const Limits& limits,
          const ProofOrder& order, Control& control)
      : search_(search),
        traits_(traits),
        order_(order),
        control_(control),
        most_nodes_(std::min(limits.nodes.value_or(kNoLimit), kNoLimit)),
        pool_(control),
        first_(workers_.emplace_back(traits_, search.table_, pool_)),
        root_(first_, state,
              {.least_win =
                   std::max<int>(search.promises_.find(traits_.key(state)).score, kLeastWin)}),
        sides_{{root_, true, search.memory_}, {root_, false, search.memory_}} {}

  Report<Move> run() {
    if (root_.moves.empty()) return finished();
    root_.recall(first_);
    while (is_open() && search_a_round()) continue;
    for (SideProof<T>& side : sides_) side.start_afresh();
    if (order_.wants_only_bounds) return only_bounds();
    const std::int64_t nodes_of_proof = spent();

    // The move and its line come first, since the hunt for a distance may use up the limits.
    Report<Move> lined;
    bool is_quickest = false;
    const bool may_be_long = is_decisive(root_.proven().score) && !traits_.is_finite(root_.state);
    const std::optional<Report<Move>> short_win =
        may_be_long ? with_short_distance() : std::nullopt;
    if (may_be_long && !short_win) {
      lined = report_on(first_, root_);
      is_quickest = convert(lined, std::max(kConversionNodes, nodes_of_proof));
      first_.run(allow(std::max(kDistanceNodes, nodes_of_proof)),
                 [&] { is_quickest ? extend_line(lined.line) : finish_line(root_.state, lined); });
    }
    Report<Move> report = short_win ? *short_win : with_distance();
    if (!report.distance && !lined.line.empty() && (is_quickest || report.line[0] == lined.line[0]))
      start_with(report, lined.line);
    report.nodes = spent();
    if (report.outcome != Outcome::kWin || (is_quickest && !report.distance)) return report;
    report.may_go_round =
        !report.distance && has_run_out() && may_go_round(report) && !is_promised();
    if (!report.may_go_round)
      search_.promise(traits_, traits_.game.after(root_.state, report.line[0]), *report.score);
    return report;
  }

 private:
  static constexpr std::int64_t kFirstRound = 1024;
  static constexpr std::int64_t kDistanceNodes = 1 << 22, kShortDistanceNodes = 1 << 14;
  static constexpr std::size_t kBytesForAPastNode = 256;

  // One side's attempt at a goal, for so many nodes of a round.
  struct Task {
    int side;
    void (SideProof<T>::*attempt)(Worker<T>&, typename SideProof<T>::Helpers);
    std::int64_t nodes;
  };
  using Plan = std::vector<Task>;

  std::int64_t spent() const { return nodes_of(workers_); }
  bool has_run_out() const { return spent() >= most_nodes_ || control_.should_stop(); }
  bool is_promised() const { return search_.promises_.find(traits_.key(root_.state)).score > 0; }
  bool is_open() const { return !root_.is_settled() && !is_claim_settled() && !has_run_out(); }

  bool is_claim_settled() const {
    if (!order_.claim) return false;
    const Value value = order_.claim->is_for_mover ? root_.proven() : root_.proven().backed_up();
    return value.at_least(order_.claim->least) || value.below(order_.claim->least);
  }

  // That a side holds is no help to its opponent's claim not to lose.
  bool bears_on_claim(bool is_mover) const {
    return !order_.claim || order_.claim->least == Outcome::kWin ||
           order_.claim->is_for_mover == is_mover;
  }

  Report<Move> only_bounds() {
    Report<Move> report = report_on(first_, root_, kMostEvaluation);
    report.cannot_lose = root_.proven().cannot_lose;
    report.cannot_win = root_.proven().cannot_win;
    report.nodes = spent();
    return report;
  }

  std::int64_t allow(std::int64_t nodes) {
    nodes = std::min(nodes, most_nodes_ - spent());
    pool_.set(nodes);
    return nodes;
  }

  void make_room(std::int64_t nodes) {
    search_.table_.make_room((search_.visited_ + nodes) / 4, control_);
  }

  // False if there was nothing left to search.
  bool search_a_round() {
    const std::int64_t before = spent(), round = allow(std::max(kFirstRound, before / 2));
    while (before >= kNodesPerThread * std::ssize(workers_) &&
           std::ssize(workers_) < order_.threads) {
      workers_.emplace_back(traits_, search_.table_, pool_);
    }
    make_room(round);
    const Plan plan = plan_round(round);
    const std::size_t teams = teams_for(plan);
    parallel_for(teams, int(teams), [&](std::size_t team, int) { work(team, teams, plan, round); });
    // Every thread finishes the round with alpha-beta.
    if (teams < workers_.size())
      parallel_for(workers_.size(), int(workers_.size()),
                   [&](std::size_t index, int) { deepen(index); });
    const std::int64_t nodes = spent() - before;
    search_.visited_ += nodes;
    control_.advance(nodes);
    if (!root_.is_settled() && !control_.should_stop() && traits_.study(root_.state, spent())) {
      for (SideProof<T>& side : sides_) side.start_afresh();
    }
    root_.recall(first_);
    if (is_open() && order_.interlude && order_.interlude->is_due(nodes)) give_a_turn();
    return nodes > 0;
  }

  // Alpha-beta gets what is left of the round.
  Plan plan_round(std::int64_t round) {
    if (root_.estimate().depth == 0) return {};
    Plan plan;
    const int chances[] = {sides_[0].chance_to_win(traits_), sides_[1].chance_to_win(traits_)};
    const bool holds[] = {sides_[0].may_hold(traits_) && bears_on_claim(true),
                          sides_[1].may_hold(traits_) && bears_on_claim(false)};
    const int effort =
        root_.estimate().depth == kMostDepth ? 90 : traits_.proof_effort(root_.state);
    const std::int64_t nodes = round / 100 * effort;
    // Alpha-beta proves wins too, and so even a sure one leaves it a share.
    const std::int64_t to_win = nodes * std::max(chances[0], chances[1]) / 100 * 3 / 4;
    const std::int64_t to_hold = (nodes - to_win) / std::max(holds[0] + holds[1], 1);
    for (const int side : {0, 1}) {
      if (chances[side]) plan.push_back({side, &SideProof<T>::win, to_win});
    }
    for (const int side : {0, 1}) {
      if (holds[side])
        plan.push_back({side, &SideProof<T>::hold, to_hold / (sides_[side].is_behind() ? 3 : 1)});
    }
    return plan;
  }

  // Tasks of one size run side by side. Unequal ones take turns, with every thread on each, or else
  // the thread of the smallest would spend the round's nodes on alpha-beta.
  std::size_t teams_for(const Plan& plan) const {
    if (!T::kHasTables || plan.empty()) return workers_.size();
    const bool are_equal = plan.front().nodes == plan.back().nodes && plan.size() == 2;
    return are_equal ? std::min(plan.size(), workers_.size()) : 1;
  }

  // A team is the workers whose numbers leave that remainder.
  void work(std::size_t team, std::size_t teams, const Plan& plan, std::int64_t round) {
    Worker<T>& worker = workers_[team];
    worker.witness = search_.witness;
    std::vector<Worker<T>*> helpers;
    for (std::size_t at = team + teams; at < workers_.size(); at += teams)
      helpers.push_back(&workers_[at]);
    for (std::size_t side = team; side < 2 && root_.estimate().depth > 0; side += teams) {
      worker.run(round / 32, [&] { sides_[side].seek_short_win(worker); });
    }
    for (std::size_t at = team; at < plan.size() && !root_.is_settled(); at += teams) {
      const Task& task = plan[at];
      if (task.nodes)
        worker.run(task.nodes, [&] { (sides_[task.side].*task.attempt)(worker, helpers); });
    }
    if (teams > 1 || helpers.empty()) deepen(team);
  }

  void deepen(std::size_t index) {
    workers_[index].run(kNoLimit, [&] { root_.deepen(workers_[index], int(index % 2)); });
    if (root_.is_settled()) pool_.withdraw();
  }

  void give_a_turn() {
    const auto reopen_tables = [&] {
      traits_.reopen_tables();
      for (Worker<T>& worker : workers_) worker.traits.reopen_tables();
    };
    // The interlude has half of the memory, if it wants that.
    if (sides_[0].bytes() + sides_[1].bytes() + search_.memory_used() > search_.memory_.bytes / 2) {
      for (SideProof<T>& side : sides_) side.start_afresh();
    }
    // Over many calls the transposition table would crowd out what the builder reads.
    search_.visited_ = std::min<std::int64_t>(search_.visited_,
                                              spent() + search_.memory_.bytes / kBytesForAPastNode);
    reopen_tables();
    Value standing = root_.proven();
    standing.score = root_.estimate().score;
    if (!order_.interlude->take_turn(standing)) return;
    reopen_tables();
    for (SideProof<T>& side : sides_) side.reconsider();
    root_.recall(first_);
    // Once the tables hold the root, they have more to say about it than a search.
    if (Value::within(traits_.bounds(root_.state)).is_settled()) most_nodes_ = spent();
  }

  bool may_go_round(const Report<Move>& report) {
    return order_.wants_move && report.outcome == Outcome::kWin && root_.moves.size() > 1 &&
           ConversionSearch<T>::may_go_round(traits_, root_.state, report.line[0]);
  }

  // Whether it has made the line the quickest way to a conversion.
  bool convert(Report<Move>& report, std::int64_t nodes) {
    if constexpr (T::kHasConversions) {
      // Two measures of progress could undo each other, so a promise keeps to the one it began
      // with.
      if (!may_go_round(report) || is_promised()) return false;
      const auto line =
          ConversionSearch<T>(first_, search_.conversions_, search_.memory_ / 4, control_)
              .line(root_.state, allow(nodes));
      if (!line.empty()) start_with(report, line);
      return !line.empty();
    }
    return false;
  }

  // The table lacks the last plies of a proof, and may have lost others. So where a won game's line
  // stops short of the tables and of the end, the rest is searched again.
  void finish_line(State state, Report<Move>& report) {
    const int plies = plies_of(*report.score);
    for (std::size_t played = 0; std::ssize(report.line) < plies;) {
      for (; played < report.line.size(); ++played)
        state = traits_.game.after(state, report.line[played]);
      const auto rest =
          search_again(state, std::min(std::abs(*report.score), kKnownWin - plies) + int(played));
      if (!rest) return;
      report.line.insert(report.line.end(), rest->line.begin(), rest->line.end());
    }
  }

  // The same for a line that has no score to keep to.
  void extend_line(std::vector<Move>& line) {
    State state = root_.state;
    for (const Move& move : line) state = traits_.game.after(state, move);
    if (auto rest = search_again(state, kLeastWin)) {
      finish_line(state, *rest);
      line.insert(line.end(), rest->line.begin(), rest->line.end());
    }
  }

  std::optional<Report<Move>> search_again(const State& state, int least_win) {
    if (Value::within(first_.traits.bounds(state)).is_settled()) return std::nullopt;
    Root<T> rest(first_, state, {.least_win = least_win});
    if (rest.moves.empty()) return std::nullopt;
    rest.deepen(first_, 0);
    return rest.is_settled() ? std::optional(report_on(first_, rest)) : std::nullopt;
  }

  // A short win's distance costs far less than a way to a conversion, and makes that needless.
  std::optional<Report<Move>> with_short_distance() {
    if (!order_.wants_distance) return std::nullopt;
    Report<Move> report;
    const bool wins = root_.proven().wins();
    report.outcome = wins ? Outcome::kWin : Outcome::kLoss;
    first_.run(allow(std::min(kShortDistanceNodes, (most_nodes_ - spent()) / 2)),
               [&] { ShortestWin<T>(first_, root_).find_distance(wins, report); });
    return report.best_moves_complete ? std::optional(report) : std::nullopt;
  }

  // The distance of a long win is mostly out of reach, so it gets only so much work.
  Report<Move> with_distance() {
    const bool is_wanted = root_.proven().is_settled() && order_.wants_distance;
    const std::int64_t nodes =
        allow(!is_wanted                       ? 0
              : traits_.is_finite(root_.state) ? kNoLimit
                                               : std::max(kDistanceNodes, spent()));
    for (std::int64_t used = 0;;) {
      const std::int64_t step = std::min(nodes - used, std::max(kFirstRound * 8, 3 * used));
      make_room(step);
      const std::int64_t before = first_.nodes();
      const Report<Move> report = report_with_distance(first_, root_, step);
      search_.visited_ += first_.nodes() - before;
      if (report.distance || first_.nodes() - before < step || (used += step) >= nodes)
        return report;
    }
  }

  Report<Move> finished() const {
    Report<Move> report;
    report.outcome = traits_.game.final_outcome(root_.state);
    if (report.outcome != Outcome::kDraw) report.distance = 0;
    report.score = Value::finished(*report.outcome).score;
    return report;
  }

  ProofSearch& search_;
  T traits_;
  const ProofOrder order_;
  Control& control_;
  std::int64_t most_nodes_;
  NodePool pool_;
  std::deque<Worker<T>> workers_;
  Worker<T>& first_;
  Root<T> root_;
  SideProof<T> sides_[2];
};

}  // namespace gamechest::search
