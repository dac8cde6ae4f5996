// What joins one family of games to the Engine.
#pragma once

#include <stdexcept>

#include "engine/backends/answer.hpp"
#include "support/control.hpp"
#include "training/samples.hpp"

namespace gamechest {

class ProofNotes;
class TableStore;
struct PackedQueries;

// Every position given must be one of the backend's game, and every action legal.
class Backend {
 public:
  virtual ~Backend() = default;

  // These may be called from any thread at any time. They build nothing and don't search.
  virtual std::vector<Action> moves(const Position&) const = 0;
  virtual Position after(const Position&, Action) const = 0;
  virtual std::optional<TableValue> probe(const Position&) { return std::nullopt; }
  virtual std::optional<Answer> recall(const Position&) { return std::nullopt; }
  // An answer for each move, best first.
  virtual std::optional<std::vector<Answer>> recall_moves(const Position&) { return std::nullopt; }

  // For the side that makes the move, the result of the match if the move stalls it.
  virtual std::optional<Outcome> stall_outcome(const Situation&, Action) const { return {}; }

  // Carries on a proven line that has reached this position, in a game without tables. Any thread.
  virtual std::vector<Action> sequel(const Position&) { return {}; }

  // The next move of a proven line, where the tables hold outcomes but no distances. Any thread.
  virtual std::optional<Action> move_by_outcomes(const Position&, const Control&) { return {}; }

  // The rest are for one thread at a time.

  // Tries to prove the position's value. `control` keeps the deadline.
  virtual Answer prove(const Position&, const Limits&, Control&) = 0;

  // Searches for the best move. Games that are answered at once don't.
  virtual bool can_think() const { return false; }
  virtual Answer think(const Question&, const Limits&, Control&) { return {}; }

  // The learned evaluation, in a game that has one: the name of its weights and how many phases
  // they have, its scores for positions, and new data to train it on.
  virtual std::pair<std::string_view, int> network() const { throw no_network(); }
  virtual std::vector<Evaluation> evaluate(const std::vector<Position>&) { throw no_network(); }
  virtual std::vector<Sample> self_play(const SelfPlayOrder&, Control&) { throw no_network(); }

  // The weights that guess a proof's size, learned from nothing by trying to prove that each side
  // can hold each position, for so many nodes.
  virtual std::vector<std::int16_t> learn_proof_sizes(const std::vector<Position>&,
                                                      std::int64_t /*nodes*/, Control&) {
    throw no_network();
  }

  // Adds to a proven answer's best moves those that are cheap to show as good.
  virtual void add_equal_moves(const Position&, const Limits&, Answer&) {}

  // Whether the game has tables that `look_up` can answer from.
  virtual bool has_tables() const { return false; }
  // Returns whether there was nothing left to build. Any thread may call it, if it may not build.
  virtual bool look_up(const PackedQueries&, bool /*may_build*/, Control&) { return true; }

  // Null unless the game keeps tables on disk.
  virtual TableStore* table_store() { return nullptr; }
  virtual ProofNotes* proof_notes() { return nullptr; }

  virtual std::size_t search_memory() const { return 0; }
  virtual void forget_searches() {}

 private:
  static std::invalid_argument no_network() {
    return std::invalid_argument("this game has no learned evaluation");
  }
};

}  // namespace gamechest
