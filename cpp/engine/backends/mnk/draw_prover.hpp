// What proves that a side can't win a game of rows, taking turns with the general search.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "games/mnk/survey.hpp"
#include "support/control.hpp"
#include "support/memory_budget.hpp"

namespace gamechest {

// Any thread may call it. It keeps its work from call to call.
class DrawProver {
 public:
  // For each side, whether it is proven that it can't win. One that has a value is not looked at.
  struct Stops {
    std::optional<bool> mover, opponent;
    std::vector<MnkMove> safe_moves = {};  // Some that stop the opponent.
  };

  struct Round {
    std::int64_t nodes;
    int threads;
    const Control& control;
  };

  virtual ~DrawProver() = default;

  // Finds out what it can within the round, and gives the nodes that it took. The game is not over.
  virtual std::int64_t advance(const MnkDuel::State&, Stops&, const Round&) = 0;
};

// For a game in which markers are only placed.
std::shared_ptr<DrawProver> placing_draws(const Mnk&, MemoryShare);

// For a game in which markers move. Null unless it is Goban with five each.
std::shared_ptr<DrawProver> goban_draws(const Mnk&, MemoryShare);

}  // namespace gamechest
