#include "tables/plan.hpp"

#include <map>
#include <set>

namespace gamechest {
namespace {

// The sheets that one step leads to, outside the ring.
std::vector<SheetId> sheets_after_step(const ArmyIndex& index, SheetId id) {
  std::vector<SheetId> sheets;
  for (const HalfId band : index.links(id.movers).after_step) {
    if (band != (id.movers & ~1u)) sheets.push_back({id.waiters, band | (~id.movers & 1)});
  }
  return sheets;
}

// A jump keeps the mover's parity, but the piece that it takes may have had either.
std::vector<SheetId> sheets_after_capture(const ArmyIndex& index, SheetId id) {
  std::vector<SheetId> sheets;
  for (const HalfId jumped : index.links(id.movers).after_jump) {
    for (const HalfId survivors : index.links(id.waiters).after_loss) {
      for (const HalfId parity : {0, 1})
        sheets.push_back({survivors | parity, jumped | (id.movers & 1)});
    }
  }
  return sheets;
}

// Fewer pieces first. One split of the pieces is finished before the next, which needs none of it.
auto material_of(RingId ring) {
  return std::pair(ring.first.pieces(),
                   std::min(pieces_in(ring.first.movers), pieces_in(ring.first.waiters)));
}

class Planner {
 public:
  Planner(Tablebase& tablebase, const Control& control)
      : tablebase_(tablebase), control_(control) {}

  // How many waves of its own material must be done before the ring is ready.
  int waves_until_ready(RingId ring) {
    if (const auto known = ready_after_.find(ring); known != ready_after_.end())
      return known->second;
    control_.throw_if_stopped();
    int waves = 0;
    for (const RingId later : rings_after(tablebase_.rules().index, ring)) {
      const int needed = waves_until_ready(later);
      if (material_of(later) == material_of(ring)) waves = std::max(waves, needed);
    }
    if (!tablebase_.folder().has_sound(ring, control_))
      waves_[{material_of(ring), waves++}].push_back(ring);
    return ready_after_[ring] = waves;
  }

  Plan finish() {
    const TableRules& rules = tablebase_.rules();
    Plan plan;
    for (auto& [order, wave] : waves_) {
      // Largest first, so that the threads end a wave together.
      std::ranges::stable_sort(wave, std::greater(),
                               [&](RingId ring) { return entries_in(rules.index, ring); });
      for (const RingId ring : wave) {
        plan.entries += entries_in(rules.index, ring);
        plan.least_memory = std::max(plan.least_memory, memory_to_solve(rules, ring, false));
      }
      plan.waves.push_back(std::move(wave));
    }
    return plan;
  }

 private:
  Tablebase& tablebase_;
  const Control& control_;
  std::map<RingId, int> ready_after_;
  std::map<std::pair<std::pair<int, int>, int>, std::vector<RingId>> waves_;
};

}  // namespace

std::vector<RingId> rings_up_to(const ArmyIndex& index, int pieces) {
  std::vector<RingId> rings;
  for (int total = 2; total <= pieces; ++total) {
    for (int movers = 1; movers < total; ++movers) {
      for (std::uint32_t first = 0; first < index.bands(movers); ++first) {
        for (std::uint32_t second = 0; second < index.bands(total - movers); ++second) {
          rings.push_back({{half_id(movers, first, 0), half_id(total - movers, second, 0)}});
        }
      }
    }
  }
  std::ranges::stable_sort(rings, {}, material_of);
  return rings;
}

std::vector<RingId> rings_after(const ArmyIndex& index, RingId ring) {
  std::set<RingId> rings;
  for (const SheetId id : ring.sheets()) {
    for (const SheetId later : sheets_after_step(index, id)) rings.insert(RingId::of(later));
    for (const SheetId later : sheets_after_capture(index, id)) rings.insert(RingId::of(later));
  }
  return {rings.begin(), rings.end()};
}

std::size_t entries_in(const ArmyIndex& index, RingId ring) {
  std::size_t entries = 0;
  for (const SheetId id : ring.sheets()) entries += SheetShape(index, id).entries();
  return entries;
}

std::size_t memory_to_solve(const TableRules& rules, RingId ring, bool wide) {
  constexpr std::size_t kMoveBytesPerPiece = 80;
  const ArmyIndex& index = rules.index;
  std::size_t most_read = 0, move_lists = 0;
  for (const SheetId id : ring.sheets()) {
    std::size_t read = 0;
    for (const SheetId later : sheets_after_step(index, id))
      read += SheetShape(index, later).entries();
    for (const SheetId later : sheets_after_capture(index, id))
      read += SheetShape(index, later).entries();
    most_read = std::max(most_read, read);
    move_lists += index.size(id.movers) * kMoveBytesPerPiece * pieces_in(id.movers);
  }
  // Each position has a score and two bounds.
  return ((3 * entries_in(index, ring) + most_read) << wide) + move_lists;
}

std::size_t entries_without_file(Tablebase& tablebase, int pieces) {
  std::size_t entries = 0;
  for (const RingId ring : rings_up_to(tablebase.rules().index, pieces)) {
    if (!tablebase.folder().has(ring)) entries += entries_in(tablebase.rules().index, ring);
  }
  return entries;
}

Plan plan_build(Tablebase& tablebase, const std::vector<RingId>& wanted, const Control& control) {
  Planner planner(tablebase, control);
  for (const RingId ring : wanted) planner.waves_until_ready(ring);
  return planner.finish();
}

}  // namespace gamechest
