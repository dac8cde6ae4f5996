#include "games/draughts/random_games.hpp"

#include <unordered_map>

#include "games/draughts/random_step.hpp"

namespace gamechest {
namespace {

template <class G>
std::optional<BoardMove> random_move(const G& game, const Board& board, SplitMix64& random) {
  if constexpr (kIsCheckers<G>) {
    if (!G::jumpers(board)) return random_step(G::steppers(board), random);
  }
  BoardMoves moves;
  game.generate(board, moves);
  if (moves.empty()) return std::nullopt;
  return moves[random.below(moves.size())];
}

// A History is told every move, and says whether the match has stalled. This one is for games in
// which no position can repeat.
template <class G>
struct History {
  explicit History(const Board&) {}
  bool stalls(const Board&, const BoardMove&, const Board&) { return false; }
};

// Only the boards since the last move that made progress may recur, and those are few.
template <class V>
class History<Checkers<V>> {
 public:
  explicit History(const Board& start) { boards_[0] = start; }

  bool stalls(const Board& before, const BoardMove& move, const Board& now) {
    quiet_ = (quiet_ + 1) & -int{!Checkers<V>::makes_progress(before, move)};
    GAMECHEST_CHECK(quiet_ <= V::kQuietPlyLimit);
    boards_[quiet_] = now;
    int occurrences = 1;
    // A third occurrence takes two rounds of at least four plies.
    for (int ply = quiet_ - 4; quiet_ >= 8 && ply >= 0; ply -= 2) {
      const Board& past = boards_[ply];
      occurrences += !((past.own ^ now.own) | (past.other ^ now.other) | (past.kings ^ now.kings));
    }
    return stall_of(occurrences, quiet_, V::kQuietPlyLimit);
  }

 private:
  Board boards_[V::kQuietPlyLimit + 1];
  int quiet_ = 0;
};

// Every move can be undone, so any board may recur.
template <class V>
class History<Hopping<V>> {
 public:
  explicit History(const Board& start) { visit(start); }

  bool stalls(const Board&, const BoardMove&, const Board& now) {
    return stall_of(visit(now), 0, kNoQuietLimit);
  }

 private:
  int visit(const Board& board) {
    return ++visits_[board.turn][std::uint64_t{board.own} << 32 | board.other];
  }

  std::unordered_map<std::uint64_t, int> visits_[2];
};

struct Result {
  int winner;
  int plies;
};

template <class G>
[[gnu::flatten]] Result play_one(const G& game, Board board, SplitMix64& random,
                                 const Control& control) {
  History<G> history(board);
  bool stalled = false;
  int plies = 0;
  while (const std::optional<BoardMove> move = random_move(game, board, random)) {
    if (stalled) return {winning_seat(game.endless_outcome(board), board.turn), plies};
    control.throw_if_stopped();
    const Board next = game.after(board, *move);
    stalled = history.stalls(board, *move, next);
    board = next;
    ++plies;
  }
  return {winning_seat(game.final_outcome(board), board.turn), plies};
}

}  // namespace

void play_random_games(const DraughtsRules& rules, const Board& start, std::uint64_t seed,
                       std::span<std::int8_t> winners, std::span<std::int32_t> plies,
                       const Control& control) {
  const auto play_all = [&](const auto& game) {
    // The seed is mixed first, so that seeds which are close give streams that do not overlap.
    SplitMix64 random(SplitMix64(seed).next());
    const bool is_over = !has_moves(game, start);
    const Result at_once{winning_seat(game.final_outcome(start), start.turn), 0};
    for (std::size_t index = 0; index < winners.size(); ++index) {
      control.throw_if_stopped();
      const Result result = is_over ? at_once : play_one(game, start, random, control);
      winners[index] = std::int8_t(result.winner);
      plies[index] = result.plies;
    }
  };
  std::visit(play_all, rules);
}

}  // namespace gamechest
