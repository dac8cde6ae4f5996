// Which positions of a stored subslice are written down: all that exist and have no capture due.
#pragma once

#include <vector>

#include "tablebase/index/slice.hpp"

namespace gamechest {

struct StoredRow {
  StripMask stored;
  StripMask threatened;  // Where the opponent could capture if it were its turn.
};

class StoredPositions {
 public:
  StoredPositions(const PlacementIndex& index, SubsliceId id);

  const SubsliceShape& shape() const { return shape_; }
  std::vector<StoredRow> rows(std::size_t first, std::size_t last) const;

 private:
  Movement movement_;
  SubsliceShape shape_;
  std::vector<Placement> movers_;
  std::vector<Placement> opponents_;
};

}  // namespace gamechest
