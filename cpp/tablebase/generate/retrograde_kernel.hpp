// The vector steps of retrograde analysis. Each works on a square of 64 movers by 64 opponents,
// with a row for each mover: the subslice's own layout, transposed. In that layout a step of the
// mover leads to one whole row of the next subslice, whatever the opponent, so it costs one vector
// `min`.
#pragma once

#include <cstdint>

#include "support/isa.hpp"
#include "tablebase/index/slice.hpp"

namespace gamechest {

template <class T>
struct alignas(64) Row {
  T lanes[kStripWidth];
};

// What a position's lowest successor is known to lie between. A capture, or having no position at
// all, fixes it; otherwise the steps that leave the slice give a ceiling.
template <class T>
struct Bounds {
  Row<T> floor;
  Row<T> ceiling;
};

// A step to a row of one of several subslices.
struct Exit {
  std::uint32_t subslice;
  std::uint32_t row;
};

template <class T>
struct BoundsTask {
  int movers;
  const Placement* placements;
  const std::uint32_t* first_exit;  // For each mover, and one past the last.
  const Exit* exits;
  const Row<T>* const* exit_strips;
  const Row<T>* occupied;  // By bit: kNoValue in the opponents that stand there. Last, the padding.
  const Row<T>* forced;    // By mover: the lowest successor where that is settled, or kNoValue.
  Bounds<T>* bounds;
};

template <class T>
struct SweepTask {
  int movers;
  const Bounds<T>* bounds;
  const std::uint32_t* first_step;  // For each mover, and one past the last.
  const std::uint32_t* steps;       // Mnk of `next_strip`.
  const Row<T>* next_strip;
  Scoring scoring;
  Row<T>* scores;  // 64 rows of the subslice, one for each opponent.
};

// `sweep` returns which rows of `scores` it changed.
GAMECHEST_DECLARE_PER_ISA(void find_bounds(const BoundsTask<NarrowScore>&);
                          void find_bounds(const BoundsTask<Score>&);
                          StripMask sweep(const SweepTask<NarrowScore>&);
                          StripMask sweep(const SweepTask<Score>&);)

}  // namespace gamechest
