// Proves that one side, the holder, can keep an outcome for ever.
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
#pragma once

#include <limits>

#include "proof/position_graph.hpp"
#include "search/worker.hpp"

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
    Outcome outcome;  // The least that the holder gets: a draw, or a win by endless play.
  };

  Closure(const Claim& claim, MemoryShare memory) : claim_(claim), graph_(memory) {}

  std::size_t bytes() const { return graph_.bytes(); }

  // The traits may now know positions that are open here.
  void reconsider() { unchecked_ = graph_.size() - 1; }

  // Carries on from where the nodes last ran out. False if the claim fails, or memory does.
  bool advance(Worker<T>& worker) {
    if (graph_.size() == kRoot) {
      if (!graph_.make_room()) return false;
      graph_.add(worker.traits, claim_.root, 1, claim_.holder_moves);
      begin_pass();
    }
    while (unchecked_ > kRoot) {
      for (; nodes_owed_ > 0; --nodes_owed_) worker.count_node();
      check_again(worker.traits, unchecked_);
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
        visit(worker, queue_[next_]);
      }
      if (is_closed_ && has_no_losing_cycle(worker.traits)) return true;
      for (std::size_t at = queue_.size(); at-- > 0;) back_up(worker.traits, queue_[at]);
      begin_pass();
    }
    return graph_[kRoot].cost == kHolds;
  }

  // Once proven with the holder to move: its move at the root.
  const Move& root_move() const { return root_move_; }

  // Once proven: stores the positions nearest the root, so that later searches start from them.
  void publish(Worker<T>& worker) {
    const Value value =
        claim_.outcome == Outcome::kWin ? Value::decisive(-kKnownWin) : Value{0, false, true};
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

 private:
  using Graph = PositionGraph<T>;
  using Index = typename Graph::Index;
  using Node = typename Graph::Node;

  static constexpr Index kRoot = 1;
  static constexpr float kHolds = 0, kFails = std::numeric_limits<float>::infinity();
  static constexpr float kLeastCost = 1e-3f, kMostCost = 1e25f;
  static constexpr std::size_t kMostPublished = 1 << 18;

  // The holder keeps to its move until that costs this many times as much as another.
  static constexpr float kLoyalty = 1.25f;

  // A position that is in the set already costs this much less: a power of two, so that no platform
  // rounds differently by fusing the division with a sum.
  static constexpr float kSharing = 4;

  // A pass over a large set with few leaves may also expand new ones: one for so many positions.
  static constexpr std::size_t kPositionsForANewLeaf = 128;

  // How far a leaf's forced moves are played out.
  static constexpr int kMostForcedPlies = 12;

  static bool is_open(const Node& node) { return node.cost != kHolds && node.cost != kFails; }

  static float shared_cost(const Node& node) { return node.cost / kSharing + kLeastCost; }

  void begin_pass() {
    new_leaves_left_ = queue_.size() / kPositionsForANewLeaf;
    first_new_ = graph_.size();
    is_closed_ = true;
    ++pass_;
    queue_.clear();
    next_ = 0;
    enqueue(kRoot, Graph::kNone);
  }

  void enqueue(Index index, Index owner) {
    Node& node = graph_[index];
    if (node.pass == pass_) return;
    node.pass = pass_;
    node.owner = owner;
    queue_.push_back(index);
  }

  std::span<Index> followed_links(Index at) {
    const auto links = graph_.links(at);
    return graph_[at].holder_moves && !links.empty() ? links.subspan(graph_[at].choice, 1) : links;
  }

  // Only captures change who wins endless play, so this is the same all round any cycle.
  bool may_repeat(T& traits, const State& state, bool holder_moves) const {
    const Outcome endless = traits.game.endless_outcome(state);
    return (holder_moves ? endless : -endless) >= claim_.outcome;
  }

  // Where endless play is not good enough, every line must come to a position where it is.
  bool has_no_losing_cycle(T& traits) {
    std::vector<bool> is_doubtful(graph_.size());
    std::vector<Index> doubtful;
    for (auto at = queue_.rbegin(); at != queue_.rend(); ++at) {
      if (may_repeat(traits, graph_[*at].state, graph_[*at].holder_moves)) continue;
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
    const bool repeats = may_repeat(worker.traits, node.state, node.holder_moves);
    is_closed_ &= node.links > 0;
    if (node.links == 0) {
      if (at >= first_new_ && new_leaves_left_ == 0) return;
      new_leaves_left_ -= at >= first_new_;
      if (expand(worker, at); node.links == 0) return teach(worker.traits, node);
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

  void choose(T& traits, Index at, bool repeats) {
    Node& node = graph_[at];
    const auto links = graph_.links(at);
    const std::size_t last = node.choice;
    float least = kFails;
    for (std::size_t index = 0; index < links.size(); ++index) {
      const Node& next = graph_[links[index]];
      float cost = repeats && next.pass == pass_ && is_open(next) ? shared_cost(next) : next.cost;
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

  void back_up(T& traits, Index at) {
    Node& node = graph_[at];
    if (node.links == 0 || !is_open(node)) return;
    const bool repeats = may_repeat(traits, node.state, node.holder_moves);
    const auto links = graph_.links(at);
    const auto is_shared = [&](const Node& next) {
      return repeats && next.pass == pass_ && next.owner != at && is_open(next);
    };
    const auto done_below = [&](const Node& next) {
      return next.cost == kHolds || next.owner == at ? next.done : 0;
    };
    if (node.holder_moves) {
      node.cost = kFails;
      for (std::size_t index = 0; index < links.size(); ++index) {
        const Node& next = graph_[links[index]];
        node.cost = std::min(
            node.cost, index == node.choice && is_shared(next) ? shared_cost(next) : next.cost);
      }
      if (node.cost == kHolds) choose(traits, at, repeats);
      node.done = done_below(graph_[links[node.choice]]);
    } else {
      float own = 0, shared = 0, done = 1;
      for (const Index link : links) {
        const Node& next = graph_[link];
        is_shared(next) ? shared = std::max(shared, shared_cost(next)) : own += next.cost;
        done += done_below(next);
      }
      node.cost = own == kFails ? kFails : std::min(own + shared, kMostCost);
      node.done = std::min(done, kMostCost);
    }
    // Where a cycle proves nothing, its cost must grow until the holder leaves it.
    if (!repeats && is_open(node)) node.cost = std::min(node.cost + node.cost / 16 + 1, kMostCost);
    if (node.cost == kHolds || std::has_single_bit(++node.updates)) teach(traits, node);
  }

  // A position's successors mostly come after it, so going backward carries what is settled up.
  void check_again(T& traits, Index at) {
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
    } else if (const auto cost = table_cost(traits, node.state, node.holder_moves)) {
      node.cost = *cost;
      node.links = 0;
    } else if (links.empty() && !traits.is_quiet(node.state)) {
      node.cost = leaf_cost(traits, node.state, node.holder_moves, 0);
    }
  }

  void teach(T& traits, const Node& node) {
    if (node.cost == kFails) return;
    ++nodes_owed_;
    traits.learn_proof_size(node.state, node.holder_moves, node.cost + node.done + 1);
  }

  // Gives a leaf its links, or else settles it.
  void expand(Worker<T>& worker, Index at) {
    T& traits = worker.traits;
    Node& node = graph_[at];
    const bool holder_moves = node.holder_moves;
    if (at != kRoot) {
      const Value known = worker.table.find(traits.key(node.state)).proven();
      if (const auto cost = cost_by(known, holder_moves)) return void(node.cost = *cost);
    }
    traits.candidates(node.state, moves_);
    if (moves_.empty()) return void(node.cost = final_cost(traits, node.state, holder_moves));
    // A move that forces the reply is the likeliest to settle the position, so those go first.
    for (int index = 0, forcing = 0; index < moves_.size(); ++index) {
      const State next = traits.game.after(node.state, moves_[index]);
      graph_.prefetch(traits.key(next));
      if (!traits.is_quiet(next)) std::swap(moves_[index], moves_[forcing++]);
    }
    const float decisive = holder_moves ? kHolds : kFails, idle = holder_moves ? kFails : kHolds;
    links_.clear();
    for (const Move& move : moves_) {
      const State next = traits.game.after(node.state, move);
      Index link = graph_.find(traits, next, !holder_moves);
      const float cost = link ? graph_[link].cost : leaf_cost(traits, next, !holder_moves, 0);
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

  std::optional<float> cost_by(const Value& known, bool holder_moves) const {
    const Value value = holder_moves ? known : known.backed_up();
    if (value.at_least(claim_.outcome)) return kHolds;
    return value.below(claim_.outcome) ? std::optional(kFails) : std::nullopt;
  }

  float final_cost(T& traits, const State& state, bool holder_moves) const {
    return *cost_by(Value::finished(traits.game.final_outcome(state)), holder_moves);
  }

  std::optional<float> table_cost(T& traits, const State& state, bool holder_moves) {
    ++nodes_owed_;
    // The holder gets at least a draw if the opponent gets less than a win, and so on.
    const Outcome bar = holder_moves ? claim_.outcome : Outcome(1 - int(claim_.outcome));
    const std::optional<bool> reached = reaches(traits, state, bar);
    return reached ? std::optional(*reached == holder_moves ? kHolds : kFails) : std::nullopt;
  }

  float leaf_cost(T& traits, const State& state, bool holder_moves, int plies) {
    if (const auto cost = table_cost(traits, state, holder_moves)) return *cost;
    if (!traits.is_quiet(state) && plies < kMostForcedPlies) {
      Moves& moves = forced_[plies];
      traits.candidates(state, moves);
      if (moves.empty()) return final_cost(traits, state, holder_moves);
      float cost = holder_moves ? kFails : kHolds;
      for (const Move& move : moves) {
        const float next =
            leaf_cost(traits, traits.game.after(state, move), !holder_moves, plies + 1);
        cost = holder_moves ? std::min(cost, next) : cost + next;
        if (cost == (holder_moves ? kHolds : kFails)) break;
      }
      return cost;
    }
    // A win must be seen to make progress, and this proof keeps no distances.
    if (claim_.outcome == Outcome::kWin && !may_repeat(traits, state, holder_moves)) return kFails;
    return traits.proof_size(state, holder_moves);
  }

  const Claim claim_;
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
  Moves moves_, forced_[kMostForcedPlies];
  std::vector<Index> links_;
};

}  // namespace gamechest::search
