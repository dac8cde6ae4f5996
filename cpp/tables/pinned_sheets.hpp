// Quick access to finished sheets, which stay in memory for as long as this does.
#pragma once

#include <functional>
#include <map>

#include "tables/sheet.hpp"

namespace gamechest {

// Gives a whole sheet, or throws.
using SheetSource = std::function<SharedScores(SheetId)>;

// For one thread.
template <class T>
class PinnedSheets {
 public:
  PinnedSheets(const ArmyIndex& index, SheetSource source)
      : index_(index), source_(std::move(source)) {}

  T score(Location mover, Location waiter) {
    const SheetId id{mover.half, waiter.half};
    Slot& slot = slots_[id.key() * 0x9E3779B97F4A7C15 >> 56];
    if (slot.key != id.key()) [[unlikely]] {
      slot = pin(id);
    }
    return slot.scores[mover.index / kLanes * slot.strip_size + waiter.index * std::size_t{kLanes} +
                       mover.index % kLanes];
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    const T* scores = nullptr;
    std::size_t strip_size = 0;
  };

  [[gnu::noinline]] Slot pin(SheetId id) {
    SharedScores& scores = pinned_[id];
    if (!scores) scores = with_width<T>(source_(id));
    return {id.key(), scores->data<T>(), SheetShape(index_, id).rows_in_strip * kLanes};
  }

  const ArmyIndex& index_;
  SheetSource source_;
  std::map<SheetId, SharedScores> pinned_;
  Slot slots_[256];
};

}  // namespace gamechest
