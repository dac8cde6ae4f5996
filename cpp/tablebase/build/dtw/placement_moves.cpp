#include "tablebase/build/dtw/placement_moves.hpp"

#include <algorithm>

namespace gamechest {
namespace {

Jump first_jump(const PlacementIndex& index, Placement placement, int from, Hop hop) {
  const Movement& movement = index.movement();
  const Placement after = moved(movement, placement, from, hop.to);
  Jump jump{index.locate(after), std::uint8_t(from), hop, {}};
  int found = 0;
  for (const Direction direction : kDirections) {
    const Hop next = movement.hop(placement.kings >> from & 1, hop.to, direction);
    if (next.exists() && next.over != hop.over && !(after.pieces >> next.to & 1)) {
      jump.further[found++] = next;
    }
  }
  return jump;
}

void list_rows_read(PlacementMoves& moves) {
  for (std::size_t top = 0; top < moves.placements.size(); top += kStripWidth) {
    auto& reads = moves.rows_read.items;
    const std::size_t first_read = reads.size();
    const std::size_t bottom = std::min(top + kStripWidth, moves.placements.size());
    for (auto step = moves.steps.first[top]; step < moves.steps.first[bottom]; ++step) {
      const std::uint32_t row = moves.steps.items[step];
      auto read = std::ranges::find(reads.begin() + first_read, reads.end(), row / kStripWidth,
                                    &RowsRead::strip);
      if (read == reads.end()) read = reads.insert(read, {row / kStripWidth, 0});
      read->rows |= StripMask{1} << row % kStripWidth;
    }
    moves.rows_read.close_list();
  }
}

}  // namespace

PlacementMoves::PlacementMoves(const PlacementIndex& index, HalfId half, bool in_slice,
                               bool is_thrifty)
    : placements(index.placements(half)),
      steps(is_thrifty),
      rows_read(is_thrifty),
      exits(is_thrifty),
      jumps(is_thrifty) {
  const Movement& movement = index.movement();
  // A piece has about two and a half moves. Reserving that spares the lists most of their growing.
  const std::size_t usual_moves = placements.size() * pieces_in(half) * 5 / 2;
  in_slice ? steps.items.reserve(usual_moves) : exits.items.reserve(usual_moves);
  jumps.items.reserve(usual_moves);
  for (const Placement placement : placements) {
    Bitboard targets = 0;
    for_each_step(movement, placement, [&](int from, int to) {
      targets |= Bitboard{1} << to;
      const Location after = index.locate(moved(movement, placement, from, to));
      if (in_slice && after.half == (half ^ 1)) return steps.items.push_back(after.index);
      auto known = std::ranges::find(exit_halves, after.half);
      if (known == exit_halves.end()) known = exit_halves.insert(known, after.half);
      exits.items.push_back({std::uint32_t(known - exit_halves.begin()), after.index});
    });
    for_each_hop(movement, placement, [&](int from, Hop hop) {
      jumps.items.push_back(first_jump(index, placement, from, hop));
    });
    step_targets.push_back(targets);
    steps.close_list();
    exits.close_list();
    jumps.close_list();
  }
  list_rows_read(*this);
}

}  // namespace gamechest
