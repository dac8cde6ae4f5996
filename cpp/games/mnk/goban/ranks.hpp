// Numbering the sets of up to five cells.
#pragma once

#include "games/mnk/rules.hpp"

namespace gamechest {

inline constexpr auto kCellSets = [] {
  std::array<std::array<std::uint32_t, 65>, 6> choose{};
  choose[0].fill(1);
  for (int size = 1; size < int(choose.size()); ++size) {
    for (int of = 1; of <= 64; ++of)
      choose[size][of] = choose[size][of - 1] + choose[size - 1][of - 1];
  }
  return choose;
}();

// More than the rank of any set of this size on the board.
constexpr std::uint32_t count_ranks(int size, Cells board) {
  return kCellSets[size][std::bit_width(board)];
}

// Among the sets of its size.
constexpr std::uint32_t rank_of(Cells cells) {
  std::uint32_t rank = 0, size = 0;
  for_each_cell(cells, [&](int at) { rank += kCellSets[++size][at]; });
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
