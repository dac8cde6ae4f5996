// The moves of every army in a half, listed once and then used against every opponent.
#pragma once

#include <vector>

#include "solve/retrograde_kernel.hpp"

namespace gamechest {

// A list for each army, end to end.
template <class Item>
struct Lists {
  std::vector<std::uint32_t> first{0};
  std::vector<Item> items;

  void close_list() { first.push_back(std::uint32_t(items.size())); }
};

// The first jump of a move, and the jumps that could follow it. Each is a pair of bits.
struct Jump {
  struct Hop {
    std::uint8_t over = kOffBoard;
    std::uint8_t to = kOffBoard;
  };

  Location after;
  std::uint8_t from;
  Hop hop;
  Hop further[3];
};

// The rows that a group of 64 armies steps to, within one group of 64 rows.
struct RowsRead {
  std::uint32_t group;
  Lanes rows;
};

struct ArmyMoves {
  // With `in_ring`, a step to the band's other half is in `steps`. Every other step is an exit.
  ArmyMoves(const ArmyIndex& index, HalfId half, bool in_ring);

  std::vector<Army> armies;
  std::vector<Squares> step_targets;
  Lists<std::uint32_t> steps;
  Lists<RowsRead> rows_read;  // For each group of 64 armies.
  Lists<Exit> exits;
  std::vector<HalfId> exit_halves;  // What `Exit::sheet` stands for.
  Lists<Jump> jumps;
};

}  // namespace gamechest
