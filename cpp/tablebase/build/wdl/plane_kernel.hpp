// The vector steps of solving a slice for outcomes. Each works on one strip.
//
// After a step the mover is the opponent, so a step leads to one whole row of another subslice, and
// costs one OR for 512 positions. The result has a row for each mover, and is then transposed.
#pragma once

#include <functional>

#include "tablebase/index/half_captures.hpp"
#include "tablebase/index/half_steps.hpp"

namespace gamechest {

// For a strip of movers. Sets a position in each plane if some capture leads into the other.
struct CaptureTask {
  const SubsliceCaptures& captures;
  const std::function<SharedPlanes(SubsliceId)>& fetch;
  SharedPlanes* fetched;  // What `fetch` has given so far, by `successor_number`.
  Outcome wiped_out;      // For a side with no piece left.
  bool must_capture_most;
  const Planes& planes;
  std::size_t strip;
};

// For a strip of opponents. `open` has a row for each mover.
struct StepTask {
  const HalfSteps& steps;
  const Planes& planes;
  Plane plane;
  std::size_t strip;
  std::size_t words;  // In a row of `open`.
  Word* open;
};

// `close_exits` sets `open` to the positions of `free` that have no exit into the other plane.
// `exit_strips` are the strips of that plane, for each of the exit halves. With `next`, the strip
// that the other steps lead to, those count as exits too. With `fills`, it adds them to the plane.
struct ExitTask : StepTask {
  const Word* free;
  const Word* const* exit_strips;
  const Word* next;
  bool fills;
};

// `sweep` settles the open positions that it can, closes them, and flips their bits. In a plane
// that `falls`, those are the ones with a step into the other plane; otherwise, the ones with none.
struct PlaneSweep : StepTask {
  const Word* next;
  bool falls;
  Word* next_changed;  // A bit for each row of `next`, which it clears. Null if all have changed.
  Word* stale;         // Room for a bit for each mover.
  Word* alive;         // A bit for each mover, cleared once its row has no open position.
  Word* changed;       // For each strip of the plane, `changed_words` with a bit for each row.
  std::size_t changed_words;
};

// `sweep` returns whether it changed anything.
GAMECHEST_DECLARE_PER_ISA(void add_captures(const CaptureTask&); void close_exits(const ExitTask&);
                          bool sweep(const PlaneSweep&);)

}  // namespace gamechest
