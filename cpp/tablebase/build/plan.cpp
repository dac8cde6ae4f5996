#include "tablebase/build/plan.hpp"

#include <map>
#include <set>

#include "tablebase/index/planes.hpp"

namespace gamechest {
namespace {

// Orders slices by their number of pieces, and then 5 v 1 before 4 v 2, which never needs it.
auto material_of(SliceId slice) {
  return std::pair(slice.first.pieces(),
                   std::min(pieces_in(slice.first.movers), pieces_in(slice.first.opponents)));
}

class Planner {
 public:
  Planner(TableFolder& folder, const Control& control) : folder_(folder), control_(control) {}

  // Schedules the slice, after all that it needs. Returns how many waves of its own material it
  // takes until the slice is solved.
  int waves_until_ready(SliceId slice) {
    if (const auto known = ready_after_.find(slice); known != ready_after_.end())
      return known->second;
    control_.throw_if_stopped();
    int waves = 0;
    for (const SliceId later : slices_after(folder_.rules().index, slice)) {
      const int needed = waves_until_ready(later);
      if (material_of(later) == material_of(slice)) waves = std::max(waves, needed);
    }
    if (!folder_.has_sound(slice, control_)) waves_[{material_of(slice), waves++}].push_back(slice);
    return ready_after_[slice] = waves;
  }

  BuildPlan finish() {
    const TableRules& rules = folder_.rules();
    BuildPlan plan;
    for (auto& [order, wave] : waves_) {
      // Largest first, so that the threads end a wave together.
      std::ranges::stable_sort(wave, std::greater(),
                               [&](SliceId slice) { return entries_in(rules.index, slice); });
      plan.waves.push_back(std::move(wave));
    }
    return plan;
  }

 private:
  TableFolder& folder_;
  const Control& control_;
  std::map<SliceId, int> ready_after_;
  std::map<std::pair<std::pair<int, int>, int>, std::vector<SliceId>> waves_;
};

}  // namespace

std::vector<SliceId> slices_up_to(const PlacementIndex& index, int pieces, bool balanced) {
  constexpr int kLeastPiecesBalanced = 8;
  std::vector<SliceId> slices;
  for (int total = 2; total <= pieces; ++total) {
    for (int movers = 1; movers < total; ++movers) {
      if (balanced && total >= kLeastPiecesBalanced && std::abs(total - 2 * movers) > 1) continue;
      for (std::uint32_t first = 0; first < index.bands(movers); ++first) {
        for (std::uint32_t second = 0; second < index.bands(total - movers); ++second) {
          slices.push_back({{half_id(movers, first, 0), half_id(total - movers, second, 0)}});
        }
      }
    }
  }
  std::ranges::stable_sort(slices, {}, material_of);
  return slices;
}

std::vector<SubsliceId> subslices_after_step(const PlacementIndex& index, SubsliceId id) {
  std::vector<SubsliceId> subslices;
  for (const HalfId band : index.links(id.movers).after_step) {
    if (band != (id.movers & ~1u)) subslices.push_back({id.opponents, band | (~id.movers & 1)});
  }
  return subslices;
}

// A jump keeps the mover's parity, but the piece that it takes may have had either.
std::vector<SubsliceId> subslices_after_capture(const PlacementIndex& index, SubsliceId id) {
  std::vector<SubsliceId> subslices;
  for (const HalfId jumped : index.links(id.movers).after_jump) {
    for (const HalfId survivors : index.links(id.opponents).after_loss) {
      for (const HalfId parity : {0, 1})
        subslices.push_back({survivors | parity, jumped | (id.movers & 1)});
    }
  }
  return subslices;
}

std::vector<SliceId> slices_after(const PlacementIndex& index, SliceId slice) {
  std::set<SliceId> slices;
  for (const SubsliceId id : slice.subslices()) {
    for (const SubsliceId later : subslices_after_step(index, id))
      slices.insert(SliceId::of(later));
    for (const SubsliceId later : subslices_after_capture(index, id))
      slices.insert(SliceId::of(later));
  }
  return {slices.begin(), slices.end()};
}

std::size_t entries_in(const PlacementIndex& index, SliceId slice) {
  std::size_t entries = 0;
  for (const SubsliceId id : slice.subslices()) entries += SubsliceShape(index, id).entries();
  return entries;
}

std::size_t memory_to_solve(const TableRules& rules, SliceId slice, bool wide) {
  const PlacementIndex& index = rules.index;
  const bool has_planes = rules.metric == Metric::kWdl;
  const std::size_t move_bytes_for_a_piece = has_planes ? 30 : 80;
  const auto bytes_of = [&](SubsliceId id) {
    return has_planes ? PlaneShape(index, id).bytes() : SubsliceShape(index, id).entries() << wide;
  };
  std::size_t own = 0, most_read = 0;
  for (const SubsliceId id : slice.subslices()) {
    std::size_t read = 0;
    for (const SubsliceId later : subslices_after_step(index, id)) read += bytes_of(later);
    for (const SubsliceId later : subslices_after_capture(index, id)) read += bytes_of(later);
    most_read = std::max(most_read, read);
    // A plane has a twin, of its open positions. A score has the two ends of its successor range.
    own += (has_planes ? 2 : 3) * bytes_of(id);
    own += index.size(id.movers) * move_bytes_for_a_piece * pieces_in(id.movers);
  }
  return own + most_read;
}

std::vector<SliceId> slices_without_file(const TableFolder& folder, int pieces) {
  std::vector<SliceId> slices = slices_up_to(folder.rules().index, pieces);
  std::erase_if(slices, [&](SliceId slice) { return folder.has(slice); });
  return slices;
}

BuildPlan plan_build(TableFolder& folder, const std::vector<SliceId>& wanted,
                     const Control& control) {
  Planner planner(folder, control);
  for (const SliceId slice : wanted) planner.waves_until_ready(slice);
  return planner.finish();
}

}  // namespace gamechest
