// The front door: everything that can be asked about one native game.
//
// Any thread may make any call at any time. Those that take a `Control` may be long, and throw
// Stopped if `control.stop` is set. Positions must be ones that can occur in the game.
#pragma once

#include <functional>
#include <memory>

#include "engine/backends/shared_memory.hpp"
#include "engine/playing.hpp"

namespace gamechest {

using NativeRules = std::variant<DraughtsRules, Mnk>;

class Engine {
 public:
  // Engines that are given the same `memory` keep within it together.
  Engine(const NativeRules& rules, const Settings& settings,
         std::shared_ptr<SharedMemory> memory = nullptr);

  // The best answer that the limits allow: with none, ten seconds, or with `prove` a proof. It
  // builds the tables that help.
  Answer solve(const Position& position, const Limits& limits, Control& control);

  // Only bounds on the outcome, a move and a score. It stops once the claim is settled, and builds
  // the tables that help whatever the limits.
  Answer decide(const Position& position, std::optional<search::ProofOrder::Claim> claim,
                const Limits& limits, Control& control);

  // What an answer of `solve` left pending, after so many nodes. Nothing if that can't be had.
  std::optional<Answer> refine(const Position& position, Answer::Pending pending,
                               std::int64_t nodes, Control& control);

  // An answer for each legal move, best first, for the side that makes it. They share the limits.
  std::vector<Answer> analyse(const Position& position, const Limits& limits, Control& control);

  // The first of the answer's best moves is the one to play. With no limits it takes up to a
  // second.
  Answer play(const Situation& situation, const Limits& limits, Control& control);

  // The best `lines` of the `moves`, or of all, depth by depth. With no limits, for ten seconds.
  Analysis analysis(Situation situation, std::vector<Action> moves, int lines,
                    const Limits& limits);

  // A proven answer's line, carried on to the end of the game or, where there need be none, until
  // it repeats or has gone far. A line that goes on `from_tables` rebuilds any that are missing.
  std::vector<Action> whole_line(Position position, std::vector<Action> line, bool from_tables,
                                 Control& control);

  Tables& tables() { return *backend_.tables; }

  // For making and verifying certificates.
  Prover& prover() { return *backend_.prover; }
  const Settings& settings() const { return settings_; }

  // For planning, building, counting and checking. Null unless the game keeps tables on disk.
  TableStore* table_store() { return tables().store(); }

  // Throws std::invalid_argument in a game without a network.
  Learner& learner();

  // Drops the searches' and the tables' caches.
  void release_memory();

 private:
  bool may_build_for(const Position& position);
  bool has_own_tables(const Position& position);
  bool build_distances(const Position& position, const Limits& limits, Control& control,
                       const std::function<bool()>& read);
  std::optional<Answer> outcome_first(const Position& position, Control& control);

  template <class Search>
  auto searching(const Position& position, const Limits& given, Control& control, Search search);

  const std::shared_ptr<SharedMemory> memory_;
  const Settings settings_;
  const Backend backend_;
};

}  // namespace gamechest
