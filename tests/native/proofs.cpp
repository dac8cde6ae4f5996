// The proof search on a game that is small enough to see the answer of.
#include "expect.hpp"
#include "proof/closure.hpp"

namespace gamechest::search {
namespace {

// Both sides move one token along the arrows, and a side that can't move has lost. So the token's
// place is the whole position, whoever is to move, and two routes meet at 3 on different turns.
struct Token {
  using State = std::uint32_t;
  using Move = std::uint32_t;
  using Moves = MoveList<Move, 4>;

  static State start() { return 0; }
  static void generate(State place, Moves& moves) {
    const std::vector<Move> arrows[] = {{1}, {2, 3}, {3}, {4}, {}};
    moves.clear();
    for (const Move move : arrows[place]) moves.push(move);
  }
  static State after(State, Move move) { return move; }
  static Outcome final_outcome(State) { return Outcome::kLoss; }
  static Outcome endless_outcome(State) { return Outcome::kDraw; }
};

struct TokenTraits : SearchDefaults<Token> {
  using Key = WholeKey<1>;
  static constexpr int kMoveSlots = 8;
  static Key key(State place) { return {place}; }
  static int evaluate(State) { return 0; }
  static int slot(State, Move move) { return int(move); }
};

bool holds(bool holder_moves) {
  const Control control;
  NodePool pool(control);
  pool.set(1000);
  TranspositionTable<TokenTraits::Key> table({1 << 12});
  Worker<TokenTraits> worker({}, table, pool);
  Closure<TokenTraits> closure({0, holder_moves, Goal::kNotToLose}, {1 << 16});
  bool is_proven = false;
  expect(worker.run(1000, [&] { is_proven = closure.advance(worker); }), "the search ends");
  return is_proven;
}

bool is_refused(Value first, Value second) {
  TranspositionTable<TokenTraits::Key> table({1 << 12});
  table.store({1}, Entry::of(first));
  try {
    table.store({1}, Entry::of(second));
  } catch (const std::logic_error&) {
    return true;
  }
  return false;
}

}  // namespace
}  // namespace gamechest::search

int main() {
  using namespace gamechest::search;
  // The side to move wins from place 3, and so loses from 2 and from 0.
  expect(holds(false), "the winner holds");
  expect(!holds(true), "the loser doesn't, though it would win place 3 on its own turn");

  const Value win = Value::decisive(kKnownWin), loss = win.backed_up(), draw{0, true, true};
  for (const auto& [one, other] : {std::pair(win, loss), {win, draw}, {loss, draw}}) {
    expect(is_refused(one, other) && is_refused(other, one), "a proof both ways is an error");
  }
  expect(!is_refused(win, {0, true, false}), "two proofs that agree are not");
}
