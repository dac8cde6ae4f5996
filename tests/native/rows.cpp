// The provers of draws in games of rows, against brute force that shares no code with them.
#include <random>
#include <unordered_map>
#include <unordered_set>

#include "engine/backends/mnk/stopping_search.hpp"
#include "expect.hpp"
#include "games/mnk/goban/lift_defence.hpp"
#include "games/mnk/goban/step_defence.hpp"

namespace gamechest {
namespace {

struct Shape {
  int rows, columns, length, markers;

  std::vector<Cells> lines() const {
    std::vector<Cells> all;
    for (int start = 0; start < rows * columns; ++start) {
      for (const auto& [across, up] : {std::pair(1, 0), {0, 1}, {1, 1}, {1, -1}}) {
        Cells line = 0;
        for (int at = 0; at < length; ++at) {
          const int x = start % columns + at * across, y = start / columns + at * up;
          if (x < columns && y >= 0 && y < rows) line |= Cells{1} << (8 * y + x);
        }
        if (std::popcount(line) == length) all.push_back(line);
      }
    }
    return all;
  }
};

// Whether the attacker can force a row, by trying every move in a line that either side can fill.
class BruteForce {
 public:
  BruteForce(const Shape& shape, Cells board, bool defender_can_win)
      : lines_(shape.lines()),
        board_(board),
        markers_(defender_can_win ? shape.markers : 65),
        defender_can_win_(defender_can_win) {}

  bool wins(Cells attacker, Cells defender, bool attacker_moves) {
    Cells live = 0, threats = 0, counter_threats = 0;
    for (const Cells line : lines_) {
      if (!(line & ~attacker)) return true;
      if (defender_can_win_ && !(line & ~defender)) return false;
      if (!(line & defender)) live |= line;
      if (!(line & defender) && std::has_single_bit(line & ~attacker)) threats |= line;
      if (defender_can_win_ && !(line & attacker)) counter_threats |= line;
    }
    if (!live || std::popcount(attacker_moves ? attacker : defender) == markers_) return false;
    if (attacker_moves && threats) return true;
    if (!defender_can_win_) attacker &= live, defender = board_ & ~live;
    auto& known = known_[attacker_moves];
    if (const auto found = known.find({attacker, defender}); found != known.end())
      return found->second;
    bool result = !attacker_moves;
    Cells moves = ((threats ? threats : live) | counter_threats) & board_ & ~attacker & ~defender;
    for (; moves && result != attacker_moves; moves &= moves - 1) {
      const Cells move = moves & (0 - moves);
      result = attacker_moves ? wins(attacker | move, defender, false)
                              : wins(attacker, defender | move, true);
    }
    return known[{attacker, defender}] = result;
  }

 private:
  struct Hash {
    std::size_t operator()(std::pair<Cells, Cells> key) const {
      return key.first * 1000003 + key.second;
    }
  };

  const std::vector<Cells> lines_;
  const Cells board_;
  const int markers_;
  const bool defender_can_win_;
  std::unordered_map<std::pair<Cells, Cells>, bool, Hash> known_[2];
};

struct Tally {
  int stopped = 0, unstopped = 0, only_by_threats = 0, searched = 0, wrong = 0;
};

// Mostly where neither side has a line with one gap, since those play themselves.
MnkDuel::State random_position(const Shape& shape, const Mnk& rules, int empty,
                               std::mt19937& random) {
  const std::vector<Cells> lines = shape.lines();
  MnkDuel::State state{0, 0};
  for (int tries = 0; std::popcount(rules.cells() & ~state.own & ~state.other) > empty; ++tries) {
    const Cells move = cell(random() % 64) & rules.cells() & ~state.own & ~state.other;
    const auto is_near = [&](Cells line) {
      return !(line & state.other) &&
             std::popcount(line & ~state.own & ~move) < (tries < 500 ? 2 : 1);
    };
    if (move && std::ranges::none_of(lines, is_near)) state = {state.other, state.own | move};
    if (tries > 5000) tries = 0, state = {0, 0};
  }
  return state;
}

void compare(const Shape& shape, int empty, int positions, Tally& tally) {
  const Mnk rules(shape.rows, shape.columns, shape.length, 2, shape.markers, AfterPlacing::kDraw);
  std::mt19937 random(1);
  Verdicts verdicts({1 << 16});  // Small enough to lose some.
  int nodes = 0;
  StoppingSearch search(rules, verdicts, [] {}, 0);
  MakerBreaker breaker(rules, verdicts, [&] { ++nodes; }, 1);
  for (int count = 0; count < positions; ++count) {
    // Most positions fall to a pairing or a fork, so every other one is picked for needing more.
    MnkDuel::State state;
    nodes = 0;
    for (int tries = count % 2 ? 300 : 1; tries && nodes <= 20; --tries) {
      state = random_position(shape, rules, empty, random);
      nodes = 0;
      breaker.best_reply(rules.cells() & ~state.own & ~state.other, state.other);
    }
    tally.searched += nodes > 20;
    const auto [own, other] = state;
    const Cells free = rules.cells() & ~own & ~other;
    BruteForce real(shape, rules.cells(), true), weak(shape, rules.cells(), false);

    // A zone must be enough though the loser is given every cell outside it.
    const auto reply = breaker.best_reply(free, other);
    const Cells rest = free & ~reply.zone;
    tally.wrong += reply.is_stopped ? weak.wins(other | rest, own | reply.move, true)
                                    : !weak.wins(other, own | rest, false);

    const Cells move = search.move_that_stops_opponent({own, other});
    tally.wrong +=
        move ? !(move & free) || real.wins(other, own | move, true) : !real.wins(other, own, false);
    tally.wrong += search.stops_mover({own, other}) == real.wins(own, other, true);
    ++(move ? tally.stopped : tally.unstopped);
    tally.only_by_threats += move && !reply.is_stopped;
  }
}

// An attacker with as many markers as a row takes, against five.
template <class Defence>
struct Moving {
  static constexpr bool kSteps = std::is_same_v<Defence, StepDefence>;

  Moving(int side, int length, auto... options)
      : rules(side, side, length, 2, length, kSteps ? AfterPlacing::kStep : AfterPlacing::kLift),
        defence(rules, {1 << 30}, options...),
        lines(Shape{side, side, length, length}.lines()) {
    while (!defence.is_finished()) defence.take_a_step(2).value();
  }

  bool is_row(Cells markers) const { return std::ranges::count(lines, markers); }
  bool holds(Cells attacker, Cells defender) {
    return defence.holds(attacker, defender, [] {});
  }

  // Calls `visit(markers)` for what each move leaves, or a pass, until it returns true.
  bool any_move(Cells own, Cells other, int markers, auto&& visit) const {
    const Cells empty = rules.cells() & ~own & ~other;
    const bool is_placing = std::popcount(own) < markers;
    bool can_move = false;
    for (Cells to = empty; to; to &= to - 1) {
      const int b = std::countr_zero(to);
      if (is_placing && visit(own | Cells{1} << b)) return true;
      for (Cells from = is_placing ? 0 : own; from; from &= from - 1) {
        const int a = std::countr_zero(from);
        if (kSteps && (std::abs(a % 8 - b % 8) > 1 || std::abs(a / 8 - b / 8) > 1)) continue;
        can_move = true;
        if (visit(own ^ Cells{1} << a ^ Cells{1} << b)) return true;
      }
    }
    return !is_placing && !can_move && visit(own);
  }

  const Mnk rules;
  Defence defence;
  const std::vector<Cells> lines;
};

// Every position on 4x4 with the attacker to move, and one marker to place or none, solved
// backward.
void compare_moving(auto game) {
  const Cells board = game.rules.cells();
  const int markers = game.rules.markers();
  std::vector<std::pair<Cells, Cells>> positions;
  for (Cells attacker = board; attacker; attacker = (attacker - 1) & board) {
    const int unplaced = markers - std::popcount(attacker);
    if (unplaced != 0 && unplaced != 1) continue;
    for (Cells rest = board & ~attacker, defender = rest; defender;
         defender = (defender - 1) & rest) {
      if (std::popcount(defender) == 5 || std::popcount(defender) == 4)
        positions.emplace_back(attacker, defender);
    }
  }
  std::unordered_set<Cells> lost;
  const auto key = [](Cells attacker, Cells defender) { return attacker << 32 | defender; };
  // With the defender to move: all that leads here is lost.
  const auto lose_before = [&](Cells attacker, Cells defender) {
    const auto lose = [&](Cells earlier) { return lost.insert(key(earlier, defender)), false; };
    if (std::popcount(defender) == 5) game.any_move(attacker, defender, markers, lose);
    for_each_cell(attacker, [&](int last) { lose(attacker ^ cell(last)); });
  };
  for (std::size_t before = SIZE_MAX; std::exchange(before, lost.size()) != lost.size();) {
    for (const auto& position : positions) {
      const Cells attacker = position.first, defender = position.second;
      if (std::popcount(attacker) < markers) continue;
      const auto escapes = [&](Cells next) { return !lost.contains(key(attacker, next)); };
      if (game.is_row(attacker) || !game.any_move(defender, attacker, 5, escapes))
        lose_before(attacker, defender);
    }
  }
  int held = 0, wrong = 0, unmet = 0;
  for (const auto& position : positions) {
    const Cells attacker = position.first, defender = position.second;
    if (std::popcount(attacker) == markers && std::popcount(defender) < 5) continue;
    if (!game.holds(attacker, defender)) continue;
    ++held, wrong += lost.contains(key(attacker, defender));
    if (held % 31) continue;  // A sample, to be quick under the sanitizers.
    unmet += game.any_move(attacker, defender, markers, [&](Cells next) {
      return !game.any_move(defender, next, 5,
                            [&](Cells reply) { return game.holds(next, reply); });
    });
  }
  std::cout << held << " held, " << lost.size() << " lost\n";
  expect(held && !lost.empty() && !wrong, "the defence holds no position that brute force loses");
  expect(!unmet, "each move from a position that is held has a reply that is");
}

// Along random games, every move of the attacker must have a reply that holds. The games favour the
// moves that leave the fewest.
void walk(auto game, int games) {
  const int length = game.rules.markers();
  std::mt19937 random(2);
  std::int64_t moves_met = 0, forced = 0, unmet = 0;
  const auto moves_of = [&](Cells own, Cells other, int markers) {
    std::vector<Cells> all;
    game.any_move(own, other, markers, [&](Cells next) { return all.push_back(next), false; });
    std::ranges::shuffle(all, random);
    return all;
  };
  for (int count = 0; count < games; ++count) {
    Cells attacker = 0, defender = 0;
    // Goban's own games begin at the start, with the defender first or second.
    const bool is_from_start = game.rules.rows() == 8 && count % 4 < 2;
    if (is_from_start) {
      defender = count % 2 ? cell(27) : 0;
      unmet += !game.holds(attacker, defender);
    }
    while (!is_from_start && (!defender || !game.holds(attacker, defender))) {
      attacker = defender = 0;
      while (std::popcount(attacker) < length - 1)
        attacker |= cell(random() % 64) & game.rules.cells();
      while (std::popcount(defender) < 4 + count % 2)
        defender |= cell(random() % 64) & game.rules.cells() & ~attacker;
    }
    for (int turn = 0; turn < 20 && !unmet; ++turn) {
      std::tuple<int, Cells, Cells> hardest{1000, 0, 0};
      for (const Cells next : moves_of(attacker, defender, length)) {
        std::vector<Cells> replies = moves_of(defender, next, 5);
        // Refuting an early placing is slow, so only those that are proven already count.
        const auto is_known = [&](Cells reply) {
          try {
            return game.defence.holds(next, reply, [] { throw std::exception(); });
          } catch (const std::exception&) {
            return false;
          }
        };
        std::erase_if(replies, std::not_fn(is_known));
        ++moves_met;
        unmet += game.is_row(next) || replies.empty();
        forced += replies.size() <= 3;
        const int ease = int(replies.size() + random() % 8);
        if (!replies.empty() && ease < std::get<0>(hardest)) hardest = {ease, next, replies[0]};
      }
      std::tie(std::ignore, attacker, defender) = hardest;
    }
  }
  std::cout << moves_met << " moves, " << forced << " with at most three replies\n";
  expect(forced && !unmet, "a position that is held stays so");
}

}  // namespace
}  // namespace gamechest

// An argument is the number of positions on each board, and adds both whole games of Goban.
int main(int count, char** arguments) {
  using namespace gamechest;
  const int positions = count > 1 ? std::atoi(arguments[1]) : 12;
  Tally tally;
  for (const Shape shape : {Shape{3, 4, 3, 64},
                            {2, 8, 3, 64},
                            {4, 5, 4, 64},
                            {5, 5, 4, 64},
                            {4, 8, 4, 64},
                            {5, 5, 4, 9},
                            {6, 6, 5, 64},
                            {8, 8, 5, 64}}) {
    compare(shape, std::min(shape.rows * shape.columns - 3, 13), positions, tally);
  }
  for (const Shape shape : {Shape{4, 5, 4, 64}, {5, 5, 4, 64}, {4, 6, 4, 64}})
    compare(shape, 16, positions / 4, tally);
  std::cout << tally.stopped << " stopped (" << tally.only_by_threats << " only by threats), "
            << tally.unstopped << " not; " << tally.searched << " took Breaker a search\n";
  expect(tally.stopped && tally.unstopped && tally.only_by_threats && tally.searched,
         "every kind of position is met");
  expect(!tally.wrong, "verdicts, moves and zones agree with brute force");
  compare_moving(Moving<LiftDefence>(4, 4));
  walk(Moving<LiftDefence>(6, 5), 4);
  // Short rows, so that tiers and districts differ even on a small board.
  compare_moving(Moving<StepDefence>(4, 4, StepDefence::Widths{3, 2, 2, 1, 1}));
  for (const Isa isa : supported_isas()) {
    use_isa(isa_name(isa));
    walk(Moving<StepDefence>(5, 5, StepDefence::Widths{6, 4, 3, 2, 2}), 8);
  }
  if (count > 1) {
    walk(Moving<LiftDefence>(8, 5), positions);
    walk(Moving<StepDefence>(8, 5), positions);
  }
}
