// Proves that one side, the holder, can keep an outcome for ever.
//
// The proof is a closed set of positions with the opponent to move: whatever it plays from one of
// them, the holder has a reply that is already proven good enough or that leads back into the set.
// Play then never leaves the set, so it is endless or ends well. That is a fact about each
// position in the set, whatever path led there.
//
// The set grows breadth first from the root, with replies chosen by a short search. A position
// where no reply looks good is dropped, and those that led to it choose again. The proof is
// complete when a whole pass from the root drops nothing. Failing proves nothing.
#pragma once

#include <optional>

#include "search/alpha_beta.hpp"
#include "search/position_graph.hpp"

namespace gamechest::search {

template <SearchTraits T>
class Closure {
 public:
  using State = typename T::State;
  using Move = typename T::Move;
  using Moves = typename T::Moves;

  enum class Result { kProven, kRefused, kOutOfMemory };

  struct Claim {
    State root;
    bool holder_moves;
    Outcome outcome;  // The least that the holder gets: a draw, or a win by endless play.
  };

  // How replies are chosen: by a search this deep, and never if they score below `floor`.
  struct Care {
    int depth;
    int floor;
  };

  Closure(const Claim& claim, Care care, std::size_t bytes)
      : claim_(claim),
        care_(care),
        graph_(bytes / 8 * 7),
        scratch_(std::min<std::size_t>(bytes / 16, 16 << 20)),
        stances_(std::bit_floor(std::min<std::size_t>(bytes / 64, 1 << 16))) {}

  // Carries on from where the nodes last ran out.
  Result advance(Worker<T>& worker) {
    if (graph_.size() == 0) {
      graph_.add_root(claim_.root);
      begin_pass();
    }
    while (true) {
      if (graph_[0].dropped) return Result::kRefused;
      if (graph_.is_nearly_full()) return Result::kOutOfMemory;
      if (next_ == graph_.queued() && !dropped_in_pass_) return Result::kProven;
      // A new pass leaves behind what only dropped positions led to.
      const bool stale = dropped_in_pass_ && added_in_pass_ > 16 + graph_.queued() / 4;
      if (next_ == graph_.queued() || stale) begin_pass();
      for (Index at = graph_.in_queue(next_); !graph_[at].dropped && !answer_all(worker, at);) {
        graph_[at].dropped = dropped_in_pass_ = true;
        if (graph_.is_nearly_full()) break;
        at = graph_[at].parent;
      }
      ++next_;
    }
  }

  // Once proven with the holder to move: its move at the root.
  const Move& root_move() const { return root_move_; }

  // Once proven: stores the positions nearest the root, so that later searches start from them.
  void publish(Worker<T>& worker) {
    const Value value =
        claim_.outcome == Outcome::kWin ? Value::decisive(-kKnownWin) : Value{0, false, true};
    for (Index at = std::min<Index>(graph_.queued(), 1 << 20); at-- > claim_.holder_moves;) {
      const State& state = graph_[graph_.in_queue(at)].state;
      // A winner led to these could go round in circles, which there would not be a win.
      if (value.loses() && worker.traits.game.endless_outcome(state) != Outcome::kLoss) continue;
      worker.table.store(worker.traits.key(state), Entry::of(value));
    }
  }

 private:
  using Graph = PositionGraph<T>;
  using Index = typename Graph::Index;

  // Besides the index of a position, an answer may be one of these.
  static constexpr Index kUnanswered = 0;
  static constexpr Index kSettled = ~Index{0};

  static constexpr int kSafeScore = 2000;

  void begin_pass() {
    graph_.begin_pass();
    next_ = added_in_pass_ = 0;
    dropped_in_pass_ = false;
  }

  // Sees that each of the opponent's moves has an answer, and queues them. False if one has none.
  bool answer_all(Worker<T>& worker, Index at) {
    worker.count_node();
    T& traits = worker.traits;
    auto& node = graph_[at];
    const auto stands = [&](Index answer) {
      return answer == kSettled || (answer != kUnanswered && !graph_[answer].dropped);
    };
    if (at == 0 && claim_.holder_moves) {
      if (!node.answer_count) graph_.make_answers(at, 1);
      Index& answer = graph_.answers(at)[0];
      if (!stands(answer)) answer = choose_reply(worker, at, nullptr);
      if (answer == kUnanswered) return false;
    } else if (!node.answer_count || !std::ranges::all_of(graph_.answers(at), stands)) {
      traits.candidates(node.state, attacks_);
      if (attacks_.empty()) return -traits.game.final_outcome(node.state) >= claim_.outcome;
      if (!node.answer_count) graph_.make_answers(at, attacks_.size());
      for (int index = 0; index < attacks_.size(); ++index) {
        Index& answer = graph_.answers(at)[index];
        if (!stands(answer)) answer = choose_reply(worker, at, &attacks_[index]);
        if (answer == kUnanswered) return false;
      }
    }
    for (const Index answer : graph_.answers(at)) {
      if (answer != kSettled) graph_.enqueue(answer, at);
    }
    return true;
  }

  // The answer to a move from position `from`, or at the root to none.
  Index choose_reply(Worker<T>& worker, Index from, const Move* attack) {
    worker.count_node();
    T& traits = worker.traits;
    const State state = attack ? traits.game.after(graph_[from].state, *attack) : claim_.root;
    Move unused;
    Move& reply = attack ? unused : root_move_;
    if (attack) {
      const Value known = Value::within(traits.bounds(state));
      if (known.at_least(claim_.outcome)) return kSettled;
      if (known.below(claim_.outcome)) return kUnanswered;
    }
    traits.candidates(state, replies_);
    if (replies_.empty()) {
      return traits.game.final_outcome(state) >= claim_.outcome ? kSettled : kUnanswered;
    }
    // Where endless play is not good enough there must be no cycle, so a link may lead only to a
    // later position. A win must also be seen to progress, so its links may not be undone at all.
    const bool may_repeat = traits.game.endless_outcome(state) >= claim_.outcome;
    const auto can_link = [&](const Move& move, Index to) {
      if (may_repeat || !traits.is_reversible(state, move)) return true;
      return claim_.outcome == Outcome::kDraw && to > from;
    };

    options_.clear();
    Index member = kUnanswered;
    for (const Move& move : replies_) {
      worker.count_node();
      const State next = traits.game.after(state, move);
      const Index found = graph_.find(traits, next);
      if (!found) {
        options_.push_back({move, next, 0});
      } else if (!graph_[found].dropped && can_link(move, found)) {
        reply = move;
        member = found;
        if (graph_.is_queued(found)) break;
      }
    }
    if (member != kUnanswered) return member;

    for (Option& option : options_) {
      const Value known = worker.recall(option.next).backed_up();
      if (known.at_least(claim_.outcome)) return reply = option.move, kSettled;
      option.bonus = known.below(claim_.outcome) ? -1 : familiarity(traits, option.next);
    }
    std::erase_if(options_, [](const Option& option) { return option.bonus < 0; });
    std::ranges::stable_sort(options_, std::greater(), &Option::bonus);

    const int draw_score = claim_.outcome == Outcome::kDraw ? kSafeScore : -kSafeScore;
    AlphaBeta<T> search(worker, scratch_, {.draw_score = draw_score});
    const Option* best = nullptr;
    int best_merit = -kLeastWin;
    for (const Option& option : options_) {
      const int alpha = std::max(care_.floor - 1, best_merit - option.bonus);
      const Value value = search.value_of(state, option.move, care_.depth, alpha, kLeastWin);
      if (value.at_least(claim_.outcome)) return reply = option.move, kSettled;
      if (value.score > alpha && can_link(option.move, graph_.size())) {
        best = &option;
        best_merit = value.score + option.bonus;
      }
    }
    if (!best) return kUnanswered;
    reply = best->move;
    if (auto* uses = stance_uses(traits, best->next)) ++*uses;
    ++added_in_pass_;
    scratch_.make_room(graph_.size() * 16, Control());
    return graph_.add(traits, best->next);
  }

  std::uint32_t* stance_uses(T& traits, const State& state) {
    const std::uint64_t stance = traits.stance(state);
    return stance ? &stances_[stance * 0x9E3779B97F4A7C15 >> 40 & (stances_.size() - 1)] : nullptr;
  }

  int familiarity(T& traits, const State& state) {
    const auto* uses = stance_uses(traits, state);
    return uses ? 4 * int(std::bit_width(*uses)) : 0;
  }

  struct Option {
    Move move;
    State next;
    int bonus;
  };

  const Claim claim_;
  const Care care_;
  Graph graph_;
  // The short searches score draws differently, so their scores are kept apart.
  TranspositionTable<typename T::Key> scratch_;
  ZeroedArray<std::uint32_t> stances_;
  Index next_ = 0;
  Index added_in_pass_ = 0;
  bool dropped_in_pass_ = false;
  Move root_move_{};
  Moves attacks_, replies_;
  std::vector<Option> options_;
};

}  // namespace gamechest::search
