// The moves of every placement in a half, listed once and then used against every opponent.
#pragma once

#include <vector>

#include "support/buffer_allocator.hpp"
#include "tablebase/build/dtw/retrograde_kernel.hpp"

namespace gamechest {

// Many lists in one array. List n is `items` from `first[n]` up to `first[n + 1]`.
template <class Item>
struct Lists {
  std::vector<std::uint32_t> first{0};
  std::vector<Item, BufferAllocator<Item>> items;

  explicit Lists(bool is_thrifty) : items(BufferAllocator<Item>(is_thrifty)) {}

  void close_list() { first.push_back(std::uint32_t(items.size())); }
};

// The first jump of a move, and the jumps that could follow it.
struct Jump {
  Location after;
  std::uint8_t from;
  Hop hop;
  Hop further[3];
};

// Which of 64 consecutive rows of the next subslice a strip of movers steps to.
struct RowsRead {
  std::uint32_t strip;
  StripMask rows;
};

struct PlacementMoves {
  // With `in_slice`, a step to the rank band's other half is in `steps`. Every other step is an
  // exit.
  PlacementMoves(const PlacementIndex& index, HalfId half, bool in_slice, bool is_thrifty);

  std::vector<Placement> placements;
  std::vector<Bitboard> step_targets;
  Lists<std::uint32_t> steps;
  Lists<RowsRead> rows_read;  // For each strip of 64 placements.
  Lists<Exit> exits;
  std::vector<HalfId> exit_halves;  // What `Exit::subslice` stands for.
  Lists<Jump> jumps;
};

}  // namespace gamechest
