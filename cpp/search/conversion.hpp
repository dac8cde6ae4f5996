// Chooses, in a position that is proven won, a move that gets on with the win.
//
// Any winning move won't do. Each search finds a proof of its own, so a caller who starts afresh at
// every move could be led round in circles. A conversion is a move that can't be taken back, and a
// game has only so many. So the winner takes the shortest way to a conversion that keeps the win.
// The next search has a part of the same problem, and finds a way that is shorter still.
#pragma once

#include "search/root.hpp"

namespace gamechest::search {

// It gets this many nodes, or as many as the proof took.
inline constexpr std::int64_t kConversionNodes = 1 << 21;

template <SearchTraits T>
class ConversionSearch {
 public:
  using State = typename T::State;
  using Move = typename T::Move;

  using Table = TranspositionTable<typename T::Key>;

  // `found` has the ways to a conversion that earlier searches found, and gets this one's.
  ConversionSearch(Worker<T>& worker, Table& found, MemoryShare memory, const Control& control)
      : worker_(worker), traits_(worker.traits), control_(control), found_(found), failed_(memory) {
    found_.begin_search();
  }

  // Whether a winner who plays this move might come back to the position, and not win by that.
  static bool may_go_round(T& traits, const State& state, const Move& move) {
    return traits.is_reversible(state, move) && traits.game.endless_outcome(state) != Outcome::kWin;
  }

  // Best play up to the conversion, or nothing if the nodes run out before any is found. Each round
  // gives more work to proving that the nearer conversions win.
  std::vector<Move> line(const State& root, std::int64_t nodes) {
    std::vector<Move> best;
    worker_.run(nodes, [&] {
      int plies_found = plies_known(root, true);
      if (plies_found < kMostPlies) best = line_of(root, plies_found);
      for (nodes_for_a_proof_ = kFirstNodesForAProof; is_in_doubt_; nodes_for_a_proof_ *= 4) {
        is_in_doubt_ = false;
        failed_.clear();
        for (int plies = 1; plies < plies_found; ++plies) {
          found_.make_room(kRoomForEach * successes_, control_);
          failed_.make_room(kRoomForEach * failures_, control_);
          if (!converts(root, true, plies)) continue;
          best = line_of(root, plies_found = plies);
        }
      }
    });
    return best;
  }

 private:
  static constexpr std::int64_t kFirstNodesForAProof = 2000, kRoomForEach = 4;

  // A conversion is given up once a search this deep scores it below this for the winner.
  static constexpr int kDepthToJudge = 5, kLeastPromise = 35;

  std::vector<Move> line_of(State state, int plies) {
    std::vector<Move> line;
    for (bool winner_moves = true; plies > 0; winner_moves = !winner_moves, --plies) {
      const std::vector<Move> moves = ordered(state, winner_moves);
      const auto move = std::ranges::find_if(moves, [&](const Move& each) {
        return winner_moves ? leads_on(state, each, true, plies)
                            : plies == 1 || !leads_on(state, each, false, plies - 1);
      });
      if (move == moves.end()) break;
      line.push_back(*move);
      if (!traits_.is_reversible(state, *move)) break;
      state = traits_.game.after(state, *move);
    }
    return line;
  }

  // Whether the winner can force a conversion that keeps the win, or the end, within `plies`.
  bool converts(const State& state, bool winner_moves, int plies) {
    worker_.count_node();
    if (plies_known(state, winner_moves) <= plies) return true;
    if (has_failed(state, winner_moves, plies)) return false;
    const Value value = for_winner(worker_.recall_or_finished(state), winner_moves);
    if (value.cannot_win) return false;

    const auto works = [&](const Move& move) {
      // Every move of a loser who is proven lost keeps the win.
      if (!winner_moves && value.wins() && !traits_.is_reversible(state, move)) return true;
      return leads_on(state, move, winner_moves, plies);
    };
    const std::vector<Move> moves = ordered(state, winner_moves);
    const bool found = winner_moves ? moves.empty() || std::ranges::any_of(moves, works)
                                    : std::ranges::all_of(moves, works);
    note(state, winner_moves, found, plies);
    return found;
  }

  bool leads_on(const State& state, const Move& move, bool winner_moves, int plies) {
    const State next = traits_.game.after(state, move);
    if (!traits_.is_reversible(state, move)) return is_won(next, !winner_moves);
    return plies > 1 && converts(next, !winner_moves, plies - 1);
  }

  bool is_won(const State& state, bool winner_moves) {
    worker_.count_node();
    if (plies_known(state, winner_moves) < kMostPlies) return true;
    const Value value = for_winner(worker_.recall_or_finished(state), winner_moves);
    if (value.wins() || value.cannot_win) return value.wins();
    if (has_failed(state, winner_moves, 0)) return false;

    Root<T> root(worker_, state, {});
    const std::int64_t last_node = worker_.nodes() + nodes_for_a_proof_;
    for (int depth = 1; !root.is_settled(); ++depth) {
      root.deepen(worker_, 0, depth);
      const int score = root.estimate().score * (winner_moves ? 1 : -1);
      if (root.is_settled() || (depth >= kDepthToJudge && score < kLeastPromise)) break;
      if (depth == kMostDepth) break;
      if (worker_.nodes() < last_node) continue;
      is_in_doubt_ = true;
      break;
    }
    worker_.table.store(traits_.key(state), Entry::of(root.proven()));
    const bool wins = for_winner(root.proven(), winner_moves).wins();
    if (!wins) note(state, winner_moves, false, 0);
    return wins;
  }

  // What is likeliest to decide the matter cheaply comes first: for the winner, moves that are
  // proven to win and conversions; for the loser, putting a conversion off.
  std::vector<Move> ordered(const State& state, bool winner_moves) {
    traits_.candidates(state, moves_);
    std::vector<Move> moves(moves_.begin(), moves_.end());
    const auto first = std::ranges::partition(moves, [&](const Move& move) {
                         return traits_.is_reversible(state, move) != winner_moves;
                       }).begin();
    if (winner_moves) {
      std::partition(first, moves.end(), [&](const Move& move) {
        return worker_.table.find(traits_.key(traits_.game.after(state, move))).proven().loses();
      });
    }
    return moves;
  }

  int plies_known(const State& state, bool winner_moves) const {
    const Value value = found_.find(traits_.key(state)).proven();
    return (winner_moves ? value.wins() : value.loses()) ? plies_of(value.score) : kMostPlies;
  }

  bool has_failed(const State& state, bool winner_moves, int plies) const {
    const Entry entry = failed_.find(traits_.key(state));
    return (winner_moves ? entry.soonest_win : entry.soonest_loss) > plies;
  }

  void note(const State& state, bool winner_moves, bool converts, int plies) {
    if (converts) {
      ++successes_;
      const int score = winner_moves ? kKnownWin - plies : plies - kKnownWin;
      return found_.store(traits_.key(state), Entry::of(Value::decisive(score)));
    }
    Entry entry;
    (winner_moves ? entry.soonest_win : entry.soonest_loss) = std::uint8_t(plies + 1);
    ++failures_;
    failed_.store(traits_.key(state), entry);
  }

  static Value for_winner(Value value, bool winner_moves) {
    return winner_moves ? value : value.backed_up();
  }

  Worker<T>& worker_;
  T& traits_;
  const Control& control_;
  // Their plies are those to a conversion. A failure holds for one round only.
  Table& found_;
  Table failed_;
  std::int64_t successes_ = 0, failures_ = 0;
  std::int64_t nodes_for_a_proof_ = 0;
  bool is_in_doubt_ = true;  // Whether a promising conversion was left unproven in this round.
  typename T::Moves moves_;
};

}  // namespace gamechest::search
