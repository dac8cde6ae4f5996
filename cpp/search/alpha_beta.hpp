// Alpha-beta that carries proofs beside its opinions.
//
// Depth limits, reductions, windows and repetitions shape only the opinion. A win is proven by one
// move that is proven to win and a loss by all of them, so no proof rests on the path that led to
// a position, and every proof may be stored and used from anywhere.
#pragma once

#include "search/worker.hpp"

namespace gamechest::search {

inline constexpr int kMostDepth = 120;

template <SearchTraits T>
class AlphaBeta {
 public:
  using State = typename T::State;
  using Key = typename T::Key;

  struct Aims {
    int draw_score = 0;         // What a proven draw is worth to the side at the root.
    int least_win = kLeastWin;  // A slower win than this, seen from the root, is not good enough.
  };

  AlphaBeta(Worker<T>& worker, TranspositionTable<Key>& table, Aims aims = {})
      : worker_(worker), traits_(worker.traits), table_(table), aims_(aims) {}

  // The value of a move for the side that makes it. The window lies within `kLeastWin` either way.
  Value value_of(const State& root, const typename T::Move& move, int depth, int alpha, int beta) {
    path_[0] = traits_.key(root);
    table_depth_ = traits_.table_depth(root);
    long_wins_ = traits_.has_long_wins(root);
    const int reversible = traits_.is_reversible(root, move);
    return visit(traits_.game.after(root, move), depth - 1, -beta, -alpha, 1, reversible)
        .backed_up();
  }

 private:
  static constexpr int kEndlessScore = 1000;

  // `reversible` counts the plies since the last move that can't be undone.
  [[gnu::always_inline]] Value visit(const State& state, int depth, int alpha, int beta, int ply,
                                     int reversible) {
    worker_.count_node();
    const Value known = Value::within(traits_.bounds(state));
    if (known.is_settled()) return weighed(known, ply);
    if (depth >= table_depth_) return search(state, known, depth, alpha, beta, ply, reversible);
    if ((depth <= 0 && traits_.is_quiet(state)) || ply >= kMostPlies) {
      return opinion(evaluate(state), known, ply);
    }
    return quiescence(state, known, depth, alpha, beta, ply);
  }

  // The last plies, and those past the depth until the position is quiet.
  Value quiescence(const State& state, Value known, int depth, int alpha, int beta, int ply) {
    auto& moves = worker_.frame(ply).moves;
    traits_.candidates(state, moves);
    if (moves.empty()) return weighed(Value::finished(traits_.game.final_outcome(state)), ply);
    Value best = Value::no_moves();
    for (int index = 0; index < moves.size(); ++index) {
      const State next = traits_.game.after(state, moves[index]);
      const int floor = std::max(alpha, best.score);
      best.include(visit(next, depth - 1, -beta, -floor, ply + 1, 0).backed_up());
      if (best.score >= beta) {
        best.cannot_win &= index + 1 == moves.size();
        break;
      }
    }
    best.learn(known);
    return weighed(best, ply);
  }

  Value search(const State& state, Value known, int depth, int alpha, int beta, int ply,
               int reversible) {
    const Key key = path_[ply] = traits_.key(state);
    auto& frame = worker_.frame(ply);
    traits_.candidates(state, frame.moves);
    const int size = frame.moves.size();
    if (size == 0) return weighed(Value::finished(traits_.game.final_outcome(state)), ply);
    if (depth > table_depth_ || size == 1) prefetch_all(state, frame.moves);

    const Entry entry = table_.find(key);
    const Value stored = entry.proven();
    known.cannot_lose |= stored.cannot_lose;
    known.cannot_win |= stored.cannot_win;
    if (is_decisive(stored.score) && is_soon_enough(stored.score, ply)) return stored;
    if (known.draws()) return weighed(known, ply);
    if (known.cannot_lose && draw_score(ply) >= beta) return opinion(beta, known, ply);
    if (known.cannot_win && draw_score(ply) <= alpha) return opinion(alpha, known, ply);
    for (int back = 4; back <= reversible; back += 2) {
      if (same_key(path_[ply - back], key)) {
        return opinion(int(traits_.game.endless_outcome(state)) * kEndlessScore, known, ply);
      }
    }
    if (entry.depth >= depth && !is_decisive(entry.score) &&
        ((entry.bound & Entry::kLower && entry.score >= beta) ||
         (entry.bound & Entry::kUpper && entry.score <= alpha) || entry.bound == Entry::kExact)) {
      return opinion(entry.score, known, ply);
    }
    if (ply >= kMostPlies) return opinion(evaluate(state), known, ply);

    if (long_wins_ && depth > table_depth_ && size > 1) {
      if (const auto win = win_already_proven(state, frame.moves, depth, ply)) {
        table_.store(key, *win);
        return win->proven();
      }
    }

    // A forced move costs no depth, unless such moves could go on for ever.
    const bool forced = size == 1 && !traits_.is_reversible(state, frame.moves[0]);
    int next_depth = depth - !forced;
    if (depth >= 3 && beta - alpha == 1 && traits_.is_quiet(state)) {
      next_depth -= std::clamp((evaluate(state) - beta) / 40, 0, depth / 2);
    }
    Value best = Value::no_moves();
    int best_index = kNoMove;
    for (int turn = 0; turn < size; ++turn) {
      const int index = worker_.pick_move(state, frame, turn, entry.move());
      const State next = traits_.game.after(state, frame.moves[index]);
      const int run = traits_.is_reversible(state, frame.moves[index]) ? reversible + 1 : 0;
      const int floor = std::max(alpha, best.score);
      // Later moves must first show, in a narrow and shallower search, that they are better.
      int ceiling = turn == 0 || best.loses() ? beta : floor + 1;
      int cut = best.loses() ? 0 : reduction(next_depth, turn);
      Value value;
      while (true) {
        value = visit(next, next_depth - cut, -ceiling, -floor, ply + 1, run).backed_up();
        if (value.score <= floor || value.is_settled()) break;
        if (cut > 0) {
          cut = 0;
        } else if (value.score < beta && ceiling < beta) {
          ceiling = beta;
        } else {
          break;
        }
      }
      if (value.score > floor) best_index = index;
      best.include(value);
      if (best.score >= beta) {
        best.cannot_win &= turn + 1 == size;
        worker_.update_history(state, frame, index, turn, depth);
        break;
      }
    }
    best.learn(known);
    best = weighed(best, ply);
    const auto bound = best.score >= beta    ? Entry::kLower
                       : best.score <= alpha ? Entry::kUpper
                                             : Entry::kExact;
    table_.store(key, Entry::of(best, bound, depth, best_index));
    return best;
  }

  // Asked for early, the moves' entries arrive from memory together with the position's own.
  void prefetch_all(const State& state, const typename T::Moves& moves) {
    for (const auto& move : moves) table_.prefetch(traits_.key(traits_.game.after(state, move)));
  }

  // Joining a proof that exists is far cheaper than making another that is as good.
  std::optional<Entry> win_already_proven(const State& state, const typename T::Moves& moves,
                                          int depth, int ply) {
    for (int index = 0; index < moves.size(); ++index) {
      const Key next = traits_.key(traits_.game.after(state, moves[index]));
      const Value value = table_.find(next).proven().backed_up();
      if (value.wins() && is_soon_enough(value.score, ply)) {
        return Entry::of(value, Entry::kLower, depth, index);
      }
    }
    return std::nullopt;
  }

  int reduction(int depth, int turn) const {
    if (depth < 3 || turn < (long_wins_ ? 1 : 2)) return 0;
    return std::bit_width(unsigned(depth)) * std::bit_width(unsigned(turn)) / (long_wins_ ? 2 : 5);
  }

  int evaluate(const State& state) {
    return std::clamp(traits_.evaluate(state), -kMostEvaluation, kMostEvaluation);
  }

  int draw_score(int ply) const { return ply % 2 ? -aims_.draw_score : aims_.draw_score; }

  bool is_soon_enough(int score, int ply) const { return std::abs(score) - ply >= aims_.least_win; }

  // A score, kept within what is proven.
  Value opinion(int score, Value known, int ply) const {
    if (known.cannot_lose) score = std::max(score, draw_score(ply));
    if (known.cannot_win) score = std::min(score, draw_score(ply));
    return {score, known.cannot_lose, known.cannot_win};
  }

  [[gnu::always_inline]] Value weighed(Value value, int ply) const {
    if (is_decisive(value.score) && is_soon_enough(value.score, ply)) return value;
    return opinion(std::clamp(value.score, -kMostEvaluation, kMostEvaluation), value, ply);
  }

  Worker<T>& worker_;
  T& traits_;
  TranspositionTable<Key>& table_;
  const Aims aims_;
  int table_depth_ = 0;
  bool long_wins_ = false;
  Key path_[kMostPlies + 1];
};

}  // namespace gamechest::search
