// Which slices a folder lacks, for a caller that asks again and again.
#pragma once

#include <array>
#include <map>

#include "tablebase/format/table_folder.hpp"

namespace gamechest {

// The numbers of pieces of the two sides, the larger first.
using Sides = std::pair<int, int>;

inline Sides sides_of(SliceId slice) {
  const int movers = pieces_in(slice.first.movers), opponents = pieces_in(slice.first.opponents);
  return {std::max(movers, opponents), std::min(movers, opponents)};
}

// It lists the folder once, and again after a read has failed. It trusts the files that are there.
class MissingSlices {
 public:
  explicit MissingSlices(TableFolder& folder)
      : folder_(folder), index_(folder.rules().index), faults_(folder.faults()) {}

  // Of these slices and all that they can reach, in no order.
  std::vector<SliceId> behind(const std::vector<SliceId>& wanted, const Control& control);

  // Of this material and all that captures can make of it, in no order.
  std::vector<SliceId> up_to(Sides material);

  void note_built(SliceId slice) { entry(slice) = kPresent; }

 private:
  using Bands = std::vector<HalfId>;

  // For each slice of one material, the last visit that listed it.
  struct Grid {
    std::size_t width = 0;
    std::vector<std::uint32_t> visits;
  };
  static constexpr std::uint32_t kPresent = ~0u;

  void begin_visit();
  void add(const Bands& movers, const Bands& opponents, std::vector<SliceId>& missing);
  std::uint32_t& entry(SliceId slice);
  const Bands& reach(HalfId band, int losses, int jumps, const Control& control);

  TableFolder& folder_;
  const PlacementIndex& index_;
  std::size_t faults_;
  std::array<std::array<Grid, kMostTablePieces>, kMostTablePieces> grids_;
  std::map<std::tuple<HalfId, int, int>, Bands> reaches_;
  std::uint32_t visit_ = 0;
};

}  // namespace gamechest
