// Quick access to finished subslices, which stay in memory for as long as this does.
#pragma once

#include <functional>
#include <map>

#include "tablebase/index/slice.hpp"

namespace gamechest {

// Gives a whole subslice, or throws.
using SubsliceSource = std::function<SharedScores(SubsliceId)>;

// For one thread.
template <class T>
class PinnedSubslices {
 public:
  PinnedSubslices(const PlacementIndex& index, SubsliceSource source)
      : index_(index), source_(std::move(source)) {}

  T score(Location mover, Location opponent) {
    const SubsliceId id{mover.half, opponent.half};
    Slot& slot = slots_[id.key() * 0x9E3779B97F4A7C15 >> 56];
    if (slot.key != id.key()) [[unlikely]] {
      slot = pin(id);
    }
    GAMECHEST_CHECK(mover.index < index_.size(mover.half));
    GAMECHEST_CHECK(opponent.index < index_.size(opponent.half));
    return slot.scores[mover.index / kStripWidth * slot.strip_size +
                       opponent.index * std::size_t{kStripWidth} + mover.index % kStripWidth];
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    const T* scores = nullptr;
    std::size_t strip_size = 0;
  };

  [[gnu::noinline]] Slot pin(SubsliceId id) {
    SharedScores& scores = pinned_[id];
    if (!scores) scores = with_width<T>(source_(id));
    return {id.key(), scores->data<T>(), SubsliceShape(index_, id).rows_in_strip * kStripWidth};
  }

  const PlacementIndex& index_;
  SubsliceSource source_;
  std::map<SubsliceId, SharedScores> pinned_;
  Slot slots_[256];  // A direct-mapped cache of `pinned_`.
};

}  // namespace gamechest
