// What joins one family of games to the Engine.
#pragma once

#include "engines/answer.hpp"
#include "support/control.hpp"

namespace gamechest {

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

  // Carries on a proven line that has reached this position, in a game without tables. Any thread.
  virtual std::vector<Action> sequel(const Position&) { return {}; }

  // The rest are for one thread at a time.

  // Tries to prove the position's value. `control` keeps the deadline.
  virtual Answer prove(const Position&, const Limits&, Control&) = 0;

  // Adds to a proven answer's best moves those that are cheap to show as good.
  virtual void add_equal_moves(const Position&, const Limits&, Answer&) {}

  // Whether the game has tables that `look_up` can answer from.
  virtual bool has_tables() const { return false; }
  // Returns whether there was nothing left to build. Any thread may call it, if it may not build.
  virtual bool look_up(const PackedQueries&, bool /*may_build*/, Control&) { return true; }

  // Null unless the game keeps tables on disk.
  virtual TableStore* table_store() { return nullptr; }

  virtual std::size_t search_memory() const { return 0; }
  virtual void forget_searches() {}
};

}  // namespace gamechest
