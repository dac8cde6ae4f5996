// What one reader has found out about each subslice, in a hash table that takes no lock.
#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "tablebase/index/slice.hpp"

namespace gamechest {

template <class Known>
class KnownSubslices {
 public:
  // Valid until `clear`.
  Known& find_or_make(SubsliceId id, auto&& make) {
    Known* const known = slot_for(id.key()).known;
    return known ? *known : add(id, make());
  }

  void prefetch(SubsliceId id) const {
    __builtin_prefetch(&slots_[hash_of(id.key()) & (slots_.size() - 1)]);
  }

  void clear() {
    slots_.assign(kLeastSlots, {});
    known_.clear();
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    Known* known = nullptr;
  };

  static constexpr std::size_t kLeastSlots = 64;

  static std::size_t hash_of(std::uint64_t key) { return key * 0x9E3779B97F4A7C15 >> 40; }

  Slot& slot_for(std::uint64_t key) {
    for (std::size_t at = hash_of(key);; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.key == key || !slot.known) return slot;
    }
  }

  [[gnu::noinline]] Known& add(SubsliceId id, Known known) {
    if (known_.size() > slots_.size() / 3) {
      for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
        if (slot.known) slot_for(slot.key) = slot;
      }
    }
    slot_for(id.key()) = {id.key(), &known_.emplace_back(std::move(known))};
    return known_.back();
  }

  std::vector<Slot> slots_ = std::vector<Slot>(kLeastSlots);  // Kept sparse.
  std::deque<Known> known_;
};

}  // namespace gamechest
