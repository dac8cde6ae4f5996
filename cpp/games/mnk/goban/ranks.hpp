// Numbering the sets of up to five cells.
#pragma once

#include "games/mnk/rules.hpp"
#include "support/binomials.hpp"

namespace gamechest {

// More than the rank of any set of this size on the board.
constexpr std::uint32_t count_ranks(int size, Cells board) {
  return kChoose[std::bit_width(board)][size];
}

// Among the sets of its size.
constexpr std::uint32_t rank_of(Cells cells) {
  std::uint32_t rank = 0, size = 0;
  for_each_cell(cells, [&](int at) { rank += kChoose[at][++size]; });
  return rank;
}

// Calls `visit(set)` for each way to add so many of `cells` to `chosen`, in the order of rank.
void for_each_set(int size, Cells cells, Cells chosen, auto&& visit) {
  if (size == 0) return visit(chosen);
  for_each_cell(cells, [&](int at) {
    if (size == 1) return visit(chosen | cell(at));
    for_each_set(size - 1, cells & (cell(at) - 1), chosen | cell(at), visit);
  });
}

}  // namespace gamechest
