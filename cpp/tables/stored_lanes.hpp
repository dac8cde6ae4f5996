// Which positions of a stored sheet are written down: all that exist and have no capture due.
#pragma once

#include <vector>

#include "tables/sheet.hpp"

namespace gamechest {

struct StoredRow {
  Lanes stored;
  Lanes threatened;  // Where the waiter could capture if it were its turn.
};

class StoredLanes {
 public:
  StoredLanes(const ArmyIndex& index, SheetId id);

  const SheetShape& shape() const { return shape_; }
  std::vector<StoredRow> rows(std::size_t first, std::size_t last) const;

 private:
  Movement movement_;
  SheetShape shape_;
  std::vector<Army> movers_;
  std::vector<Army> waiters_;
};

}  // namespace gamechest
