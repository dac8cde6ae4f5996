// Can one side force a win within so many plies? Exact: nothing is pruned on a heuristic score.
//
// The answer depends on the position and the plies alone, so repetitions need no care: they only
// use up plies.
#pragma once

#include "search/worker.hpp"

namespace gamechest::search {

template <SearchTraits T>
class DistanceSearch {
 public:
  using State = typename T::State;

  explicit DistanceSearch(Worker<T>& worker) : worker_(worker), traits_(worker.traits) {}

  // A result up to `limit` means that the winner can force a win within that many plies. A greater
  // one means that it can't in fewer, and `kNever` that it can't win at all.
  int plies_to_win(const State& state, bool winner_moves, int limit, int ply = 0) {
    worker_.count_node();
    const Bounds bounds = traits_.bounds(state);
    if (winner_moves ? bounds.most != Outcome::kWin : bounds.least != Outcome::kLoss) return kNever;
    if (bounds.least == bounds.most) {
      if (const auto plies = traits_.table_distance(state)) return std::min(*plies, kMostPlies);
    }

    const auto key = traits_.key(state);
    const Entry entry = limit > 1 ? worker_.table.find(key) : Entry{};
    const int known_soonest = winner_moves ? entry.soonest_win : entry.soonest_loss;
    if (known_soonest > limit) return known_soonest;
    if (reaches_end(entry.score) && plies_of(entry.score) <= limit) return plies_of(entry.score);

    auto& frame = worker_.picker.frame(ply);
    traits_.candidates(state, frame.moves);
    if (frame.moves.empty()) {
      const Outcome wanted = winner_moves ? Outcome::kWin : Outcome::kLoss;
      return traits_.game.final_outcome(state) == wanted ? 0 : kNever;
    }
    const int soonest = std::clamp(traits_.soonest_win(state, winner_moves), 1, kMostPlies);
    if (soonest > limit) return soonest;

    const std::int64_t nodes_before = worker_.nodes();
    int plies = winner_moves ? kNever : 0;
    int best_index = kNoMove;
    for (int turn = 0; turn < frame.moves.size(); ++turn) {
      const int index = worker_.picker.pick(traits_, state, frame, turn, entry.move());
      const State next = traits_.game.after(state, frame.moves[index]);
      if (limit > 2) worker_.table.prefetch(traits_.key(next));
      const int after = one_more(plies_to_win(next, !winner_moves, limit - 1, ply + 1));
      plies = winner_moves ? std::min(plies, after) : std::max(plies, after);
      if (winner_moves == (plies <= limit)) {
        best_index = index;
        worker_.picker.update_history(traits_, state, frame, index, turn,
                                      log_work(nodes_before) / 2 + 1);
        break;
      }
    }
    if (limit > 1) {
      const int score = winner_moves ? kWonGame - plies : plies - kWonGame;
      Entry found = Entry::of(plies <= limit ? Value::decisive(score) : Value{}, Entry::kNone,
                              log_work(nodes_before), best_index);
      if (plies > limit) (winner_moves ? found.soonest_win : found.soonest_loss) = plies;
      worker_.table.store(key, found);
    }
    return plies;
  }

  // The greatest limit that may be asked for.
  static constexpr int kMostLimit = kMostPlies - 1;

 private:
  static int one_more(int plies) { return plies >= kMostPlies ? plies : plies + 1; }

  int log_work(std::int64_t nodes_before) const {
    return std::bit_width(std::uint64_t(worker_.nodes() - nodes_before));
  }

  Worker<T>& worker_;
  T& traits_;
};

}  // namespace gamechest::search
