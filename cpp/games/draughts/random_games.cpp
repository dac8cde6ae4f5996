#include "games/draughts/random_games.hpp"

#include <unordered_map>

#include "games/draughts/packed_actions.hpp"
#include "support/random.hpp"

namespace gamechest {
namespace {

// Chooses among the steps without listing them, as the bits of two words. On the 32 squares a word
// holds two directions. On the wide board it holds one, which is enough since only men step here.
template <class G>
std::optional<typename G::Move> random_step(const typename G::State& board, SplitMix64& random) {
  using B = typename G::B;
  constexpr bool kIsWide = kWordWidth<B> == 64;
  static_assert(!kIsWide || (kHasFlyingKings<G> && G::Variant::kManDirections == kDownward));
  const auto steppers = G::steppers(board);
  const auto word_of = [&](Direction low, Direction high) {
    return steppers[low] | std::uint64_t{steppers[high]} << (kIsWide ? 0 : 32);
  };
  const std::uint64_t first = word_of(kDownLeft, kIsWide ? kUpLeft : kDownRight);
  const std::uint64_t second = word_of(kIsWide ? kDownRight : kUpLeft, kUpRight);
  if (!(first | second)) return std::nullopt;
  const int firsts = std::popcount(first);
  const int chosen = random.below(firsts + std::popcount(second));
  const bool is_second = chosen >= firsts;
  std::uint64_t left = first ^ ((first ^ second) & -std::uint64_t{is_second});
  int skipped = chosen - (firsts & -int{is_second});
  for (; skipped >= 8; --skipped) left &= left - 1;
  // A loop that ran `skipped` times would end on a branch that can't be predicted.
  std::uint64_t after_skipping[8];
  for (std::uint64_t& word : after_skipping) word = left, left &= left - 1;
  const int bit = std::countr_zero(after_skipping[skipped]);
  const int direction = kIsWide ? 2 * board.turn + is_second : 2 * is_second + bit / 32;
  const SetOf<B> from = SetOf<B>{1} << bit % kWordWidth<B>;
  return typename G::Move{from, std::rotl(from, kRotationOn<B>[direction]), 0};
}

template <class G>
std::optional<typename G::Move> random_move(const G& game, const typename G::State& board,
                                            SplitMix64& random) {
  if constexpr (kIsCheckers<G>) {
    const bool may_slide = kHasFlyingKings<G> && (board.own & board.kings);
    if (!may_slide && !G::jumpers(board)) return random_step<G>(board, random);
  }
  typename G::Moves moves;
  game.generate(board, moves);
  if (moves.empty()) return std::nullopt;
  return moves[random.below(moves.size())];
}

// It is told every move, and says whether the match has stalled.
template <class G>
class History {
  using Board = typename G::State;

 public:
  explicit History(const Board& start) { record(start); }

  bool stalls(const Board& before, const typename G::Move& move, const Board& now) {
    quiet_ = (quiet_ + 1) & -int{!G::makes_progress(before, move)};
    return is_stall(record(now), quiet_, G::kQuietPlyLimit, G::kRepetitionLimit);
  }

 private:
  // Returns how often the board has now occurred.
  int record(const Board& now) {
    if constexpr (kIsHopping<G>) {
      return ++boards_[now.turn][std::uint64_t{now.own} << 32 | now.other];
    } else {
      boards_[quiet_] = now;
      int occurrences = 1;
      // A third occurrence takes two rounds of at least four plies.
      for (int ply = quiet_ - 4; quiet_ >= 8 && ply >= 0; ply -= 2) {
        const Board& past = boards_[ply];
        occurrences +=
            !((past.own ^ now.own) | (past.other ^ now.other) | (past.kings ^ now.kings));
      }
      return occurrences;
    }
  }

  // In a hopping game any board may recur. In the others, only the few since the last progress.
  using Visits = std::unordered_map<std::uint64_t, int>[2];
  using Recent = Board[kIsCheckers<G> ? G::kQuietPlyLimit + 1L : 1];
  std::conditional_t<kIsHopping<G>, Visits, Recent> boards_;
  int quiet_ = 0;
};

// Inlining the national games' captures would gain little, and is slow to compile.
template <class G>
auto apart(const G& game) {
  return std::conditional_t < kIsCheckers<G> && !kHasPlainJumps<G>, GeneratedApart<G>, G > (game);
}

struct Result {
  int winner;
  int plies;
};

template <class G>
[[gnu::flatten]] Result play_one(const G& game, typename G::State board, SplitMix64& random,
                                 const Control& control) {
  History<G> history(board);
  bool stalled = false;
  int plies = 0;
  while (const auto move = random_move(game, board, random)) {
    if (stalled) return {winning_seat(game.endless_outcome(board), board.turn), plies};
    control.throw_if_stopped();
    const auto next = game.after(board, *move);
    stalled = history.stalls(board, *move, next);
    board = next;
    ++plies;
  }
  return {winning_seat(game.final_outcome(board), board.turn), plies};
}

}  // namespace

void play_random_games(const DraughtsRules& rules, const AnyBoard& board, std::uint64_t seed,
                       std::span<std::int8_t> winners, std::span<std::int32_t> plies,
                       const Control& control) {
  const auto play_all = [&](const auto& game, const auto& start) {
    // The seed is mixed first, so that seeds which are close give streams that do not overlap.
    SplitMix64 random(SplitMix64(seed).next());
    const bool is_over = !has_moves(game, start);
    const Result at_once{winning_seat(game.final_outcome(start), start.turn), 0};
    for (std::size_t index = 0; index < winners.size(); ++index) {
      control.throw_if_stopped();
      const Result result = is_over ? at_once : play_one(apart(game), start, random, control);
      winners[index] = std::int8_t(result.winner);
      plies[index] = result.plies;
    }
  };
  visit_game(rules, board, play_all);
}

}  // namespace gamechest
