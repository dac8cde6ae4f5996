#include "tablebase/generate/placement_moves.hpp"

#include <algorithm>

namespace gamechest {
namespace {

Jump first_jump(const PlacementIndex& index, Placement placement, int from, int over, int to) {
  const Movement& movement = index.movement();
  const Placement after = movement.moved(placement, from, to);
  Jump jump{index.locate(after), std::uint8_t(from), {std::uint8_t(over), std::uint8_t(to)}, {}};
  for (int direction = 0, found = 0; direction < 4; ++direction) {
    const std::uint8_t next_over = kNextBit[to][direction],
                       next_to = kNextBit[next_over][direction];
    if (movement.allows(placement.kings >> from & 1, direction) && next_to != kOffBoard &&
        next_over != over && !(after.pieces >> next_to & 1)) {
      jump.further[found++] = {next_over, next_to};
    }
  }
  return jump;
}

void list_rows_read(PlacementMoves& moves) {
  for (std::size_t top = 0; top < moves.placements.size(); top += kStripWidth) {
    std::vector<RowsRead>& reads = moves.rows_read.items;
    const std::size_t first_read = reads.size();
    const std::size_t bottom = std::min(top + kStripWidth, moves.placements.size());
    for (auto step = moves.steps.first[top]; step < moves.steps.first[bottom]; ++step) {
      const std::uint32_t row = moves.steps.items[step];
      auto read = std::ranges::find(reads.begin() + first_read, reads.end(), row / kStripWidth,
                                    &RowsRead::group);
      if (read == reads.end()) read = reads.insert(read, {row / kStripWidth, 0});
      read->rows |= StripMask{1} << row % kStripWidth;
    }
    moves.rows_read.close_list();
  }
}

}  // namespace

PlacementMoves::PlacementMoves(const PlacementIndex& index, HalfId half, bool in_slice)
    : placements(index.placements(half)) {
  const Movement& movement = index.movement();
  for (const Placement placement : placements) {
    Bitboard targets = 0;
    movement.for_each_move<1>(placement, [&](int from, int, int to) {
      targets |= Bitboard{1} << to;
      const Location after = index.locate(movement.moved(placement, from, to));
      if (in_slice && after.half == (half ^ 1)) return steps.items.push_back(after.index);
      auto known = std::ranges::find(exit_halves, after.half);
      if (known == exit_halves.end()) known = exit_halves.insert(known, after.half);
      exits.items.push_back({std::uint32_t(known - exit_halves.begin()), after.index});
    });
    movement.for_each_move<2>(placement, [&](int from, int over, int to) {
      jumps.items.push_back(first_jump(index, placement, from, over, to));
    });
    step_targets.push_back(targets);
    steps.close_list();
    exits.close_list();
    jumps.close_list();
  }
  list_rows_read(*this);
}

}  // namespace gamechest
