// The front door: everything that can be asked about one native game.
//
// Calls that take a `Control` may be long. They are for one thread at a time, but for
// `whole_line`, and throw Stopped if `control.stop` is set. The others may be made from any thread
// at any time. Positions must be ones that can occur in the game.
#pragma once

#include <functional>
#include <memory>

#include "engine/backends/backend.hpp"
#include "engine/playing.hpp"
#include "games/draughts/variants.hpp"
#include "support/settings.hpp"
#include "tablebase/index/metric.hpp"

namespace gamechest {

using NativeRules = std::variant<DraughtsRules, Mnk>;

class Engine {
 public:
  Engine(const NativeRules& rules, const Settings& settings);

  // The best answer that the limits allow. With none, it builds the position's tables if it has
  // few enough pieces, and otherwise searches for ten seconds, or with `prove` until it has a
  // proof.
  Answer solve(const Position& position, const Limits& limits, Control& control);

  // An answer for each legal move, best first, for the side that makes it. They share the limits.
  std::vector<Answer> analyse(const Position& position, const Limits& limits, Control& control);

  // The first of the answer's best moves is the one to play. With no limits it takes up to a
  // second.
  Answer play(const Situation& situation, const Limits& limits, Control& control);

  // The best `lines` of the `moves`, or of all, depth by depth. With no limits, for ten seconds.
  Analysis analysis(Situation situation, std::vector<Action> moves, int lines,
                    const Limits& limits);

  // For training: see `Backend`.
  std::pair<std::string_view, int> network() const { return backend_->network(); }
  std::vector<Evaluation> evaluate(const std::vector<Position>& positions) {
    return backend_->evaluate(positions);
  }
  std::vector<Sample> self_play(const SelfPlayOrder& order, Control& control) {
    control.begin("playing training games");
    return backend_->self_play(order, control);
  }

  std::vector<std::int16_t> learn_proof_sizes(const std::vector<Position>& positions,
                                              std::int64_t nodes, Control& control) {
    control.begin("proving training positions");
    return backend_->learn_proof_sizes(positions, nodes, control);
  }

  // From the tables that are already built, or nothing.
  std::optional<TableValue> probe(const Position& position) { return backend_->probe(position); }
  std::optional<Answer> recall(const Position& position) { return backend_->recall(position); }
  std::optional<std::vector<Answer>> recall_moves(const Position& position);

  // A proven answer's line, carried on to the end of the game or, where there need be none, until
  // it repeats or has gone far. A line that goes on `from_tables` rebuilds any that are missing.
  std::vector<Action> whole_line(Position position, std::vector<Action> line, bool from_tables,
                                 Control& control);

  // Answers arrays of packed positions from tables alone, in a game that has them. `look_up`
  // returns whether there was nothing left to build. Unless it `may_build`, any thread may call it.
  bool has_tables() const { return backend_->has_tables(); }
  bool look_up(const PackedQueries& queries, bool may_build, Control& control) {
    return backend_->look_up(queries, may_build, control);
  }

  // Builds the DTW or WDL tables of up to `pieces` pieces that are missing or damaged.
  void build(int pieces, Metric metric, Control& control);

  // For planning, counting and checking tables. Null unless the game keeps them on disk.
  TableStore* table_store() { return backend_->table_store(); }

  // Drops the searches' and the tables' caches.
  void release_memory();
  std::size_t search_memory() const { return backend_->search_memory(); }

 private:
  struct SmallTables {
    int pieces;
    double seconds;
  };

  bool builds_for_proof(const Position& position, const Limits& limits);
  bool build_own_tables(const Position& position, const Limits& limits, Control& control,
                        const std::function<bool()>& read);
  std::vector<SmallTables> small_tables_for(const Position& position, const Limits& limits);
  void build_small_tables(int pieces, const Limits& limits, Control& control);
  Answer search(const Position& position, const Limits& limits, Control& control);

  const Settings settings_;
  const std::unique_ptr<Backend> backend_;
};

}  // namespace gamechest
