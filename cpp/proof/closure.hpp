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

#include "proof/leaves.hpp"
#include "proof/position_graph.hpp"
#include "search/worker.hpp"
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

  Closure(const Claim& claim, MemoryShare memory)
      : claim_(claim), leaves_(claim.goal), graph_(memory) {}

  std::size_t bytes() const { return graph_.bytes(); }

  // The traits may now know positions that are open here.
  void reconsider() { unchecked_ = graph_.size() - 1; }

  // Carries on from where the nodes last ran out. False if the claim fails, or memory does.
  // The `helpers` look up the leaves' successors, each on a thread of its own.
  bool advance(Worker<T>& worker, std::span<T* const> helpers = {}) {
    if (graph_.size() == kRoot) {
      if (!graph_.make_room()) return false;
      graph_.add(worker.traits, claim_.root, 1, claim_.holder_moves);
      begin_pass();
    }
    while (unchecked_ > kRoot) {
      for (; nodes_owed_ > 0; --nodes_owed_) worker.count_node();
      check_again(worker, unchecked_);
      if (--unchecked_ == kRoot) begin_pass();
    }
    while (is_open(graph_[kRoot])) {
      for (; next_ < queue_.size(); ++next_) {
        for (; nodes_owed_ > 0; --nodes_owed_) worker.count_node();
        if (!graph_.make_room()) {
          if (!graph_.prune(worker.traits, std::move(queue_), is_open) || !graph_.make_room())
            return false;
          begin_pass();
        }
        if (!helpers.empty() && next_ >= scouted_from_ + scouted_.size())
          scout(worker.traits, helpers);
        visit(worker, queue_[next_]);
      }
      if (is_closed_ && !is_forced() && has_no_losing_cycle(worker.traits)) return true;
      for (std::size_t at = queue_.size(); at-- > 0;) back_up(worker, queue_[at]);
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

  static constexpr Index kRoot = 1;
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

  // Leaves are scouted so many at a time, if there are enough to repay starting a thread.
  static constexpr std::size_t kMostScouted = 2048, kLeastScouted = 48;

  bool is_forced() const { return claim_.goal == Goal::kForcedWin; }

  static bool is_open(const Node& node) { return node.cost != kHolds && node.cost != kFails; }

  static float shared_cost(const Node& node) { return node.cost / kSharing + kLeastCost; }

  void begin_pass() {
    new_leaves_left_ = queue_.size() / kPositionsForANewLeaf;
    first_new_ = graph_.size();
    is_closed_ = true;
    ++pass_;
    queue_.clear();
    scouted_.clear();
    next_ = scouted_from_ = 0;
    enqueue(kRoot, Graph::kNone);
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
      if (leaves_.may_repeat(traits, graph_[*at].state, graph_[*at].holder_moves)) continue;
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

  void visit(Worker<T>& worker, Index at) {
    Node& node = graph_[at];
    ++nodes_owed_;
    const bool repeats = leaves_.may_repeat(worker.traits, node.state, node.holder_moves);
    is_closed_ &= node.links > 0;
    if (node.links == 0) {
      if (at >= first_new_ && new_leaves_left_ == 0) return;
      new_leaves_left_ -= at >= first_new_;
      if (expand(worker, at); node.links == 0) return conclude(worker, node);
    }
    if (node.holder_moves) choose(worker.traits, at, repeats);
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
    if (at != kRoot) return;
    const auto chosen = traits.key(graph_[links[node.choice]].state);
    traits.candidates(node.state, moves_);
    root_move_ = *std::ranges::find_if(moves_, [&](const Move& move) {
      return same_key(traits.key(traits.game.after(node.state, move)), chosen);
    });
  }

  void back_up(Worker<T>& worker, Index at) {
    T& traits = worker.traits;
    Node& node = graph_[at];
    if (node.links == 0 || !is_open(node)) return;
    const bool repeats = leaves_.may_repeat(traits, node.state, node.holder_moves);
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
                   leaves_.table_cost(traits, node.state, node.holder_moves, nodes_owed_)) {
      node.cost = *cost;
      node.links = node.plies = 0;
    } else if (links.empty() && !traits.is_quiet(node.state)) {
      node.cost = leaves_.cost(traits, node.state, node.holder_moves, nodes_owed_);
      if (node.cost == kHolds) lengthen(node, kMostForcedPlies);
    }
  }

  void teach(T& traits, const Node& node) {
    if (node.cost == kFails) return;
    ++nodes_owed_;
    traits.learn_proof_size(node.state, node.holder_moves, claim_.goal, node.cost + node.done + 1,
                            node.done);
  }

  // A move that forces the reply is the likeliest to settle the position, so those go first.
  void list_moves(T& traits, const State& state, Moves& moves) const {
    traits.candidates(state, moves);
    for (int index = 0, forcing = 0; index < moves.size(); ++index) {
      const State next = traits.game.after(state, moves[index]);
      graph_.prefetch(traits.key(next));
      if (!traits.is_quiet(next)) std::swap(moves[index], moves[forcing++]);
    }
  }

  // Does the look-ups for the next leaves in the queue, on several threads. They change nothing.
  void scout(T& own, std::span<T* const> helpers) {
    std::vector<std::size_t> leaves;
    std::size_t end = next_;
    for (; end < queue_.size() && leaves.size() < kMostScouted; ++end) {
      if (graph_[queue_[end]].links == 0 && queue_[end] < first_new_) leaves.push_back(end);
    }
    scouted_from_ = next_;
    scouted_.assign(end - next_, {});
    if (leaves.size() < kLeastScouted) return;
    parallel_for(leaves.size(), int(helpers.size()) + 1, [&](std::size_t leaf, int thread) {
      T& traits = thread ? *helpers[thread - 1] : own;
      const Node& node = graph_[queue_[leaves[leaf]]];
      Scouted found;
      Moves moves;
      list_moves(traits, node.state, moves);
      for (int index = 0, nodes = 0; index < std::min(moves.size(), 64); ++index) {
        const State next = traits.game.after(node.state, moves[index]);
        const Index link = graph_.find(traits, next, !node.holder_moves);
        const float cost =
            link ? graph_[link].cost
                 : leaves_.template cost<false>(traits, next, !node.holder_moves, nodes);
        const std::uint64_t bit = std::uint64_t{!link} << index;
        (cost == kHolds ? found.holds : cost == kFails ? found.fails : found.looked_up) |= bit;
        if (cost == (node.holder_moves ? kHolds : kFails)) break;
      }
      scouted_[leaves[leaf] - scouted_from_] = found;
    });
  }

  // Gives a leaf its links, or else settles it.
  void expand(Worker<T>& worker, Index at) {
    T& traits = worker.traits;
    Node& node = graph_[at];
    const bool holder_moves = node.holder_moves;
    if (at != kRoot) {
      const Value known = worker.table.find(traits.key(node.state)).proven();
      if (const auto cost = leaves_.cost_by(known, holder_moves)) {
        if (known.wins() || known.loses()) lengthen(node, plies_of(known.score) - 1);
        return void(node.cost = *cost);
      }
    }
    list_moves(traits, node.state, moves_);
    if (moves_.empty())
      return void(node.cost = leaves_.final_cost(traits, node.state, holder_moves));
    const Scouted scouted =
        next_ - scouted_from_ < scouted_.size() ? scouted_[next_ - scouted_from_] : Scouted{};
    const float decisive = holder_moves ? kHolds : kFails, idle = holder_moves ? kFails : kHolds;
    links_.clear();
    std::uint64_t bit = 1;
    for (const Move& move : moves_) {
      const State next = traits.game.after(node.state, move);
      Index link = graph_.find(traits, next, !holder_moves);
      const float cost =
          link ? graph_[link].cost
               : leaves_.new_cost(traits, next, !holder_moves, scouted, bit, nodes_owed_);
      bit <<= 1;
      if (cost == kHolds)
        lengthen(node, link ? graph_[link].plies : traits.is_quiet(next) ? 0 : kMostForcedPlies);
      if (cost == decisive) {
        if (at == kRoot) root_move_ = move;
        return void(node.cost = cost);
      }
      if (cost != idle)
        links_.push_back(link ? link : graph_.add(traits, next, cost, !holder_moves));
    }
    if (links_.empty()) node.cost = idle;
    graph_.set_links(at, links_);
  }

  const Claim claim_;
  const Leaves<T> leaves_;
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
  Moves moves_;
  std::vector<Scouted> scouted_;  // For the queue, from `scouted_from_` on.
  std::size_t scouted_from_ = 0;
  std::vector<Index> links_;
};

}  // namespace gamechest::search
