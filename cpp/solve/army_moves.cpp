#include "solve/army_moves.hpp"

#include <algorithm>

namespace gamechest {
namespace {

Jump first_jump(const ArmyIndex& index, Army army, int from, int over, int to) {
  const Movement& movement = index.movement();
  const Army after = movement.moved(army, from, to);
  Jump jump{index.locate(after), std::uint8_t(from), {std::uint8_t(over), std::uint8_t(to)}, {}};
  for (int direction = 0, found = 0; direction < 4; ++direction) {
    const std::uint8_t next_over = kNextBit[to][direction],
                       next_to = kNextBit[next_over][direction];
    if (movement.allows(army.kings >> from & 1, direction) && next_to != kOffBoard &&
        next_over != over && !(after.pieces >> next_to & 1)) {
      jump.further[found++] = {next_over, next_to};
    }
  }
  return jump;
}

void list_rows_read(ArmyMoves& moves) {
  for (std::size_t top = 0; top < moves.armies.size(); top += kLanes) {
    std::vector<RowsRead>& reads = moves.rows_read.items;
    const std::size_t first_read = reads.size();
    const std::size_t bottom = std::min(top + kLanes, moves.armies.size());
    for (auto step = moves.steps.first[top]; step < moves.steps.first[bottom]; ++step) {
      const std::uint32_t row = moves.steps.items[step];
      auto read = std::ranges::find(reads.begin() + first_read, reads.end(), row / kLanes,
                                    &RowsRead::group);
      if (read == reads.end()) read = reads.insert(read, {row / kLanes, 0});
      read->rows |= Lanes{1} << row % kLanes;
    }
    moves.rows_read.close_list();
  }
}

}  // namespace

ArmyMoves::ArmyMoves(const ArmyIndex& index, HalfId half, bool in_ring)
    : armies(index.armies(half)) {
  const Movement& movement = index.movement();
  for (const Army army : armies) {
    Squares targets = 0;
    movement.for_each_move<1>(army, [&](int from, int, int to) {
      targets |= Squares{1} << to;
      const Location after = index.locate(movement.moved(army, from, to));
      if (in_ring && after.half == (half ^ 1)) return steps.items.push_back(after.index);
      auto known = std::ranges::find(exit_halves, after.half);
      if (known == exit_halves.end()) known = exit_halves.insert(known, after.half);
      exits.items.push_back({std::uint32_t(known - exit_halves.begin()), after.index});
    });
    movement.for_each_move<2>(army, [&](int from, int over, int to) {
      jumps.items.push_back(first_jump(index, army, from, over, to));
    });
    step_targets.push_back(targets);
    steps.close_list();
    exits.close_list();
    jumps.close_list();
  }
  list_rows_read(*this);
}

}  // namespace gamechest
