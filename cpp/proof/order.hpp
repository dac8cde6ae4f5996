// What is asked of a proof search, beyond its position and its limits.
#pragma once

#include <cstdint>

#include "search/value.hpp"

namespace gamechest::search {

// Work that takes turns with the search, and may add to what its traits can prove. It is called
// between rounds, while no thread is searching.
class Interlude {
 public:
  virtual ~Interlude() = default;

  // `nodes` are those of the last round.
  virtual bool is_due(std::int64_t nodes) = 0;

  // Given what is proven of the root, and its score. True if the traits may now know more.
  virtual bool take_turn(const Value& root) = 0;
};

struct ProofOrder {
  int threads = 1;
  Interlude* interlude = nullptr;
  bool wants_move = true;  // Of a win, one that makes progress.
  bool wants_distance = true;
  bool wants_only_bounds = false;  // No line, and of the moves only one that keeps the bounds.

  // The search stops once it knows whether one side gets at least a draw, or a win.
  struct Claim {
    bool is_for_mover;
    Outcome least;
  };
  std::optional<Claim> claim = {};
};

}  // namespace gamechest::search
