// Proves that one side, the holder, can keep an outcome for ever, or can force a win.
//
// The proof is a closed set of positions: every move of the opponent's, and one of the holder's,
// leads back into the set or to a position that is known to be good enough. Play then never leaves
// the set, so it is endless or ends well. That is a fact about each position in the set, whatever
// path led there. Failing proves nothing.
//
// It is found by proof-number search, made to work with cycles. Each position has a cost, which
// estimates the work left to prove it. A pass walks breadth first from the root, by the holder's
// cheapest moves, and expands the leaves that it meets. The costs are then backed up along that
// walk's tree, and a position that is already in the walk costs only a fraction to reach again. So
// costs don't swell as lines meet or go round, and the holder is drawn toward closing the set.
//
// A forced win is the same search, but no cycle counts: every line must end in a known win.
#pragma once

#include "proof/survey.hpp"
#include "support/parallel.hpp"

namespace gamechest::search {

template <SearchTraits T>
class Closure {
 public:
  using State = typename T::State;
  using Move = typename T::Move;
  using Moves = typename T::Moves;

  struct Claim {
    State root;
    bool holder_moves;
    Goal goal;
  };

  Closure(const Claim& claim, MemoryShare memory) : claim_(claim), graph_(memory) {}

  std::size_t bytes() const { return graph_.bytes(); }

  // The traits may now know positions that are open here.
  void reconsider() {
    unchecked_ = graph_.size() - 1;
    for (Surveyor<T>& surveyor : surveyors_) surveyor.forget();
  }

  // Carries on from where the nodes last ran out. False if the claim fails, or memory does.
  // The `helpers` survey leaves too, each on a thread of its own.
  bool advance(Worker<T>& worker, std::span<Worker<T>* const> helpers = {}) {
    while (surveyors_.size() <= helpers.size()) surveyors_.emplace_back();
    if (graph_.size() == kRoot) {
      if (!graph_.make_room(worker.traits)) return false;
      leaves_.emplace(claim_.goal, worker.traits);
      graph_.add(worker.traits, claim_.root, {1}, claim_.holder_moves);
      begin_pass();
    }
    while (unchecked_ > kRoot) {
      for (; nodes_owed_ > 0; --nodes_owed_) worker.count_node();
      check_again(worker, unchecked_);
      if (--unchecked_ == kRoot) begin_pass();
    }
    while (is_open(graph_[kRoot])) {
      while (next_ < queue_.size() || !waiting_.empty() || !surveyed_.empty()) {
        for (; nodes_owed_ > 0; --nodes_owed_) worker.count_node();
        if (!graph_.make_room(worker.traits)) {
          if (!graph_.prune(worker.traits, std::move(queue_), is_open) ||
              !graph_.make_room(worker.traits))
            return false;
          begin_pass();
        }
        take_a_step(worker, helpers);
      }
      if (is_closed_ && !is_forced() && has_no_losing_cycle(worker.traits)) return true;
      for (std::size_t at = queue_.size(); at-- > 0;) {
        prefetch(at, -1);
        back_up(worker, queue_[at]);
      }
      begin_pass();
    }
    return graph_[kRoot].cost == kHolds;
  }

  // Once proven with the holder to move: its move at the root.
  const Move& root_move() const { return root_move_; }

  // Once proven: its value for the holder.
  Value value() {
    if (claim_.goal == Goal::kNotToLose) return {0, true, false};
    return Value::decisive(kKnownWin - graph_[kRoot].plies);
  }

  // Once proven: stores the positions nearest the root, so that later searches start from them.
  void publish(Worker<T>& worker) {
    if (is_forced()) return;
    const Value value =
        claim_.goal == Goal::kEndlessWin ? Value::decisive(-kKnownWin) : Value{0, false, true};
    begin_pass();
    for (; next_ < std::min(queue_.size(), kMostPublished); ++next_) {
      const Index at = queue_[next_];
      const Node& node = graph_[at];
      // A winner led to these could go round in circles, which there would not be a win.
      const bool could_stall =
          value.loses() && worker.traits.game.endless_outcome(node.state) != Outcome::kLoss;
      if (!node.holder_moves && !could_stall) {
        worker.table.store(worker.traits.key(node.state), Entry::of(value));
      }
      for (const Index link : followed_links(at)) enqueue(link, at);
    }
  }

  // Once proven, and before `publish`: calls `visit(state, value, size)` for each position that the
  // holder may move to. The size is that of its own proof, and 0 for a member of the closed set.
  void for_each_held(auto&& visit) {
    for (Index at = kRoot; at < graph_.size(); ++at) {
      const Node& node = graph_[at];
      const bool is_member = is_open(graph_[kRoot]) && is_open(node) && node.pass == pass_;
      if (node.holder_moves || !(is_member || node.cost == kHolds)) continue;
      const int score = claim_.goal == Goal::kNotToLose ? 0 : node.plies - kKnownWin;
      visit(node.state, Value{score, false, true}, is_member ? 0 : node.done + 1);
    }
  }

 private:
  using Graph = PositionGraph<T>;
  using Index = typename Graph::Index;
  using Node = typename Graph::Node;
  using Survey = typename Surveyor<T>::Survey;
  using Run = typename Surveyor<T>::Run;

  static constexpr Index kRoot = Graph::kRoot;
  static constexpr float kLeastCost = 1e-3f, kMostCost = 1e25f;
  static constexpr std::size_t kMostPublished = 1 << 18;

  // The holder keeps to its move until that costs this many times as much as another.
  static constexpr float kLoyalty = 1.0625f;

  // In a forced win, a link back toward the root costs this many times as much.
  static constexpr float kRetreat = 2;

  // A smaller proof of a draw is quicker to make again than to keep.
  static constexpr float kLeastPublished = 8;

  // A position that is in the set already costs this much less: a power of two, so that no platform
  // rounds differently by fusing the division with a sum.
  static constexpr float kSharing = 4;

  // A pass over a large set with few leaves may also expand new ones: one for so many positions.
  static constexpr std::size_t kPositionsForANewLeaf = 128;

  // A step walks until so many leaves wait for each thread, or it has visited so many positions.
  static constexpr std::size_t kLeavesInAStep = 256, kVisitsInAStep = 1 << 14;

  // They are surveyed by as many threads as they repay starting.
  static constexpr std::size_t kLeavesForAThread = 24, kLeavesInARun = 16;

  bool is_forced() const { return claim_.goal == Goal::kForcedWin; }

  static bool is_open(const Node& node) { return node.cost != kHolds && node.cost != kFails; }

  static float shared_cost(const Node& node) { return node.cost / kSharing + kLeastCost; }

  void begin_pass() {
    new_leaves_left_ = queue_.size() / kPositionsForANewLeaf;
    first_new_ = graph_.size();
    is_closed_ = true;
    ++pass_;
    queue_.clear();
    waiting_.clear();
    std::ranges::move(surveyed_, std::back_inserter(spare_runs_));
    surveyed_.clear();
    next_ = expanded_runs_ = expanded_ = 0;
    enqueue(kRoot, Graph::kNone);
  }

  void prefetch(std::size_t at, int step) {
    const auto ahead = [&](int steps) { return at + std::size_t(steps * step); };
    if (ahead(9) >= queue_.size()) return;
    __builtin_prefetch(&graph_[queue_[ahead(9)]]);
    graph_.prefetch_links(queue_[ahead(3)], queue_[ahead(6)]);
  }

  void enqueue(Index index, Index owner) {
    Node& node = graph_[index];
    if (node.pass == pass_) return;
    node.pass = pass_;
    node.owner = owner;
    node.depth = std::uint16_t(graph_[owner].depth + 1);
    queue_.push_back(index);
  }

  std::span<Index> followed_links(Index at) {
    const auto links = graph_.links(at);
    return graph_[at].holder_moves && !links.empty() ? links.subspan(graph_[at].choice, 1) : links;
  }

  // Where endless play is not good enough, every line must come to a position where it is.
  bool has_no_losing_cycle(T& traits) {
    std::vector<bool> is_doubtful(graph_.size());
    std::vector<Index> doubtful;
    for (auto at = queue_.rbegin(); at != queue_.rend(); ++at) {
      if (leaves_->may_repeat(traits, graph_[*at].state, graph_[*at].holder_moves)) continue;
      is_doubtful[doubtful.emplace_back(*at)] = true;
    }
    const auto comes_out = [&](Index at) {
      is_doubtful[at] = std::ranges::any_of(followed_links(at),
                                            [&](Index link) { return bool(is_doubtful[link]); });
      return !is_doubtful[at];
    };
    while (std::erase_if(doubtful, comes_out) > 0) continue;
    return doubtful.empty();
  }

  void visit(T& traits, Index at) {
    ++nodes_owed_;
    if (graph_[at].links > 0) return follow(traits, at);
    is_closed_ = false;
    if (at >= first_new_ && new_leaves_left_ == 0) return;
    new_leaves_left_ -= at >= first_new_;
    waiting_.push_back(at);
  }

  void follow(T& traits, Index at) {
    const Node& node = graph_[at];
    if (node.holder_moves) choose(traits, at, leaves_->may_repeat(traits, node.state, true));
    const auto links = followed_links(at);
    if (std::ranges::any_of(links, [&](Index link) { return graph_[link].cost == kFails; })) {
      is_closed_ = false;
      return;
    }
    for (const Index link : links) {
      if (is_open(graph_[link])) enqueue(link, at);
    }
  }

  // Whether `next` is in this pass already. Where a cycle proves nothing, only a link that goes
  // deeper counts, since no cycle is made of those.
  bool is_met(const Node& node, const Node& next, bool repeats) const {
    return next.pass == pass_ && is_open(next) &&
           (repeats || (is_forced() && next.depth > node.depth));
  }

  // A forced win shuns the links that may close a cycle.
  float unshared_cost(const Node& node, const Node& next) const {
    const bool retreats = is_forced() && next.pass == pass_ && next.depth < node.depth;
    return retreats ? next.cost * kRetreat : next.cost;
  }

  void choose(T& traits, Index at, bool repeats) {
    Node& node = graph_[at];
    const auto links = graph_.links(at);
    const std::size_t last = node.choice;
    float least = kFails;
    for (std::size_t index = 0; index < links.size(); ++index) {
      const Node& next = graph_[links[index]];
      float cost = is_met(node, next, repeats) ? shared_cost(next) : unshared_cost(node, next);
      if (index == last) cost /= kLoyalty;
      if (cost < least) least = cost, node.choice = std::uint16_t(index);
    }
    if (at == kRoot) choose_at_root(traits, graph_[links[node.choice]].state);
  }

  void choose_at_root(T& traits, const State& next) {
    Moves moves;
    traits.candidates(claim_.root, moves);
    root_move_ = *std::ranges::find_if(moves, [&](const Move& move) {
      return same_key(traits.key(traits.game.after(claim_.root, move)), traits.key(next));
    });
  }

  void back_up(Worker<T>& worker, Index at) {
    T& traits = worker.traits;
    Node& node = graph_[at];
    if (node.links == 0 || !is_open(node)) return;
    const bool repeats = leaves_->may_repeat(traits, node.state, node.holder_moves);
    const auto links = graph_.links(at);
    const auto is_shared = [&](const Node& next) {
      return next.owner != at && is_met(node, next, repeats);
    };
    const auto done_below = [&](const Node& next) {
      return next.cost == kHolds || next.owner == at ? next.done : 0;
    };
    if (node.holder_moves) {
      node.cost = kFails;
      for (std::size_t index = 0; index < links.size(); ++index) {
        const Node& next = graph_[links[index]];
        node.cost = std::min(node.cost, index == node.choice && is_shared(next)
                                            ? shared_cost(next)
                                            : unshared_cost(node, next));
      }
      if (node.cost == kHolds) choose(traits, at, repeats);
      node.done = done_below(graph_[links[node.choice]]);
    } else {
      float own = 0, shared = 0, done = 1;
      for (const Index link : links) {
        const Node& next = graph_[link];
        is_shared(next) ? shared = std::max(shared, shared_cost(next))
                        : own += unshared_cost(node, next);
        done += done_below(next);
      }
      node.cost = own == kFails ? kFails : std::min(own + shared, kMostCost);
      node.done = std::min(done, kMostCost);
    }
    // Where a cycle proves nothing, its cost must grow until the holder leaves it.
    if (!repeats && is_open(node)) node.cost = std::min(node.cost + node.cost / 16 + 1, kMostCost);
    if (node.cost == kHolds) {
      for (const Index link : followed_links(at)) lengthen(node, graph_[link].plies);
      conclude(worker, node);
    } else if (std::has_single_bit(++node.updates)) {
      teach(traits, node);
    }
  }

  void lengthen(Node& node, int plies_after) const {
    if (is_forced()) node.plies = std::uint16_t(std::max<int>(node.plies, plies_after + 1));
  }

  // What rests on no cycle is a fact at once, which the other searches can use.
  void conclude(Worker<T>& worker, const Node& node) {
    teach(worker.traits, node);
    if (node.cost != kHolds || claim_.goal == Goal::kEndlessWin) return;
    if (!is_forced() && node.done < kLeastPublished) return;
    const int score = is_forced() ? kKnownWin - node.plies : 0;
    const Value value = node.holder_moves ? Value{score, true, false} : Value{-score, false, true};
    worker.table.store(worker.traits.key(node.state), Entry::of(value));
  }

  // A position's successors mostly come after it, so going backward carries what is settled up.
  void check_again(Worker<T>& worker, Index at) {
    T& traits = worker.traits;
    Node& node = graph_[at];
    if (!is_open(node)) return;
    const float decisive = node.holder_moves ? kHolds : kFails;
    const auto links = graph_.links(at);
    const auto has_cost = [&](float cost) {
      return [this, cost](Index link) { return graph_[link].cost == cost; };
    };
    if (const auto link = std::ranges::find_if(links, has_cost(decisive)); link != links.end()) {
      node.cost = decisive;
      node.choice = std::uint16_t(link - links.begin());
      lengthen(node, graph_[*link].plies);
      conclude(worker, node);
    } else if (const auto cost =
                   leaves_->table_cost(traits, node.state, node.holder_moves, nodes_owed_)) {
      node.cost = *cost;
      node.links = node.plies = 0;
    } else if (links.empty() && !traits.is_quiet(node.state)) {
      node.cost = leaves_->price(traits, node.state, node.holder_moves, nodes_owed_).cost;
      if (node.cost == kHolds) lengthen(node, kMostForcedPlies);
    }
  }

  void teach(T& traits, const Node& node) {
    if (node.cost == kFails) return;
    leaves_->learn(traits, node.state, node.holder_moves, node.guess, node.cost + node.done + 1,
                   node.done);
  }

  // A pipeline. One thread expands the leaves that the last step surveyed, walks on to find more,
  // and then joins the others in surveying those that the last step found.
  void take_a_step(Worker<T>& worker, std::span<Worker<T>* const> helpers) {
    const std::size_t leaves = waiting_.size();
    runs_.clear();
    for (std::size_t at = 0; at < leaves; ++at) {
      if (at % kLeavesInARun == 0) runs_.push_back(empty_run());
      runs_.back().surveys.push_back({waiting_[at]});
    }
    waiting_.clear();
    const std::size_t threads =
        std::clamp<std::size_t>(leaves / kLeavesForAThread, 1, helpers.size() + 1);
    for (std::size_t thread = 0; thread < threads; ++thread) surveyors_[thread].suit(graph_);

    parallel_for(runs_.size() + 1, int(threads), [&](std::size_t job, int thread) {
      Worker<T>& own = thread ? *helpers[thread - 1] : worker;
      if (job == 0) {
        expand_surveyed(own.traits);
        walk(own.traits, kLeavesInAStep * (helpers.size() + 1));
      } else if (!own.is_stopped()) {
        surveyors_[thread].survey(own, graph_, *leaves_, runs_[job - 1]);
      }
    });

    // Surveys read the costs and the corrections, so those change only now.
    for (const auto& [at, cost] : settled_) {
      graph_[at].cost = cost;
      conclude(worker, graph_[at]);
    }
    settled_.clear();
    const auto unexpanded = surveyed_.begin() + std::exchange(expanded_runs_, 0);
    std::move(surveyed_.begin(), unexpanded, std::back_inserter(spare_runs_));
    surveyed_.erase(surveyed_.begin(), unexpanded);
    for (Run& run : runs_) {
      if (run.is_surveyed) {
        surveyed_.push_back(std::move(run));
        continue;
      }
      for (const Survey& survey : run.surveys) waiting_.push_back(survey.leaf);
      ++nodes_owed_;
    }
  }

  Run empty_run() {
    if (spare_runs_.empty()) return {};
    Run run = std::move(spare_runs_.back());
    spare_runs_.pop_back();
    run.surveys.clear();
    run.successors.clear();
    run.is_surveyed = false;
    return run;
  }

  void walk(T& traits, std::size_t most_leaves) {
    const std::size_t last = next_ + kVisitsInAStep;
    while (next_ < std::min(queue_.size(), last) && waiting_.size() < most_leaves) {
      prefetch(next_, 1);
      visit(traits, queue_[next_++]);
    }
  }

  void expand_surveyed(T& traits) {
    for (; expanded_runs_ < surveyed_.size(); ++expanded_runs_, expanded_ = 0) {
      const Run& run = surveyed_[expanded_runs_];
      for (const Survey& survey : run.surveys) __builtin_prefetch(&graph_[survey.leaf], 1);
      for (const auto& next : run.successors) {
        next.link ? __builtin_prefetch(&graph_[next.link])
                  : graph_.prefetch(traits.key(next.state));
      }
      for (; expanded_ < run.surveys.size(); ++expanded_) {
        if (!graph_.has_room()) return;
        const Survey& survey = run.surveys[expanded_];
        if (const auto cost = expand(traits, run, survey)) {
          settled_.emplace_back(survey.leaf, *cost);
        } else {
          follow(traits, survey.leaf);
        }
      }
    }
  }

  // Gives a leaf its links, or else returns the cost that settles it.
  std::optional<float> expand(T& traits, const Run& run, const Survey& found) {
    Node& node = graph_[found.leaf];
    const bool holder_moves = node.holder_moves;
    nodes_owed_ += found.nodes;
    lengthen(node, found.plies_after);
    if (found.cost) return found.cost;

    const float decisive = holder_moves ? kHolds : kFails, idle = holder_moves ? kFails : kHolds;
    links_.clear();
    for (auto [next, link, price] : run.successors_of(found)) {
      // It may have been added since the survey.
      if (!link && price.cost != kHolds && price.cost != kFails)
        link = graph_.find(traits, next, !holder_moves);
      const float cost = link ? graph_[link].cost : price.cost;
      if (cost == kHolds)
        lengthen(node, link ? graph_[link].plies : traits.is_quiet(next) ? 0 : kMostForcedPlies);
      if (cost == decisive) {
        if (found.leaf == kRoot && holder_moves) choose_at_root(traits, next);
        return cost;
      }
      if (cost != idle)
        links_.push_back(link ? link : graph_.add(traits, next, price, !holder_moves));
    }
    graph_.set_links(found.leaf, links_);
    return links_.empty() ? std::optional(idle) : std::nullopt;
  }

  const Claim claim_;
  std::optional<Leaves<T>> leaves_;  // From the first call on, which brings the traits.
  std::deque<Surveyor<T>> surveyors_;
  Graph graph_;
  std::vector<Index> queue_;
  std::size_t next_ = 0;
  std::uint32_t pass_ = 0;
  bool is_closed_ = false;  // Whether this pass has met nothing yet that would spoil a proof.
  Index first_new_ = 0;     // Of the positions added in this pass.
  Index unchecked_ = 0;     // The positions up to this one are to be looked up again.
  std::size_t new_leaves_left_ = 0;
  int nodes_owed_ = 0;  // Counting a node may stop the search, so it waits for a safe moment.
  Move root_move_{};
  std::vector<Index> waiting_;  // Leaves that the pass has met.
  std::vector<Run> runs_;       // Those of this step.
  std::vector<Run> surveyed_;
  std::size_t expanded_runs_ = 0, expanded_ = 0;  // Of those, and of the next one's leaves.
  std::vector<Run> spare_runs_;                   // Kept for their memory.
  std::vector<std::pair<Index, float>> settled_;
  std::vector<Index> links_;
};

}  // namespace gamechest::search
