// The transposition table: whole keys, shared by threads, growing up to a cap.
//
// A bucket is one cache line. With a key of three words:
//
//   | lock 4 | key 12, entry 8 | key 12, entry 8 | key 12, entry 8 |
#pragma once

#include <atomic>
#include <bit>
#include <cstring>
#include <thread>

#include "search/value.hpp"
#include "support/control.hpp"
#include "support/memory_budget.hpp"
#include "support/zeroed_array.hpp"

namespace gamechest::search {

template <std::size_t Words>
constexpr std::uint64_t hash_of(const WholeKey<Words>& key) {
  std::uint64_t hash = 0;
  for (std::size_t word = 0; word < Words; word += 2) {
    hash ^= key[word] | (word + 1 < Words ? std::uint64_t{key[word + 1]} << 32 : 0);
    hash *= 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  return hash * 0xD6E8FEB86659FD93 >> 24;
}

template <std::size_t Words>
bool same_key(const WholeKey<Words>& a, const WholeKey<Words>& b) {
  std::uint32_t difference = 0;
  for (std::size_t word = 0; word < Words; ++word) difference |= a[word] ^ b[word];
  return difference == 0;
}

inline constexpr int kNever = 255;
inline constexpr int kNoMove = -1;

struct Entry {
  enum Bound : std::uint16_t { kNone, kLower, kUpper, kExact };

  // A bound from a search that is shallower by more than this doesn't replace the score.
  static constexpr int kDepthKept = 3;

  std::int16_t score = 0;
  std::uint16_t bound : 2 = kNone;  // Of a score that is only heuristic.
  std::uint16_t move_number : 14 = 0;
  std::uint8_t depth = 0;
  std::uint8_t age = 0;           // 0 marks an empty place.
  std::uint8_t soonest_win = 0;   // Proven: no win can be forced in fewer plies. Or `kNever`.
  std::uint8_t soonest_loss = 0;  // The same for the opponent.

  static Entry of(Value value, Bound bound = kNone, int depth = 0, int move = kNoMove) {
    Entry entry;
    entry.score = std::int16_t(value.score);
    entry.bound = bound;
    entry.move_number = std::uint16_t(move + 1) & 0x3FFF;
    entry.depth = std::uint8_t(depth);
    entry.soonest_win = value.cannot_win ? kNever : 0;
    entry.soonest_loss = value.cannot_lose ? kNever : 0;
    return entry;
  }

  // An index into the candidates, and only a hint: mirror images order their moves differently.
  int move() const { return move_number - 1; }

  Value proven() const {
    return {is_decisive(score) ? score : 0, soonest_loss == kNever, soonest_win == kNever};
  }

  // A proof is never replaced by a heuristic score or a weaker proof.
  void update(const Entry& newer) {
    proven().require_agreement(newer.proven());
    soonest_win = std::max(soonest_win, newer.soonest_win);
    soonest_loss = std::max(soonest_loss, newer.soonest_loss);
    if (is_decisive(score) && std::abs(newer.score) <= std::abs(score)) return;
    if (newer.move_number) move_number = newer.move_number;
    const bool is_shallow =
        newer.bound != kExact && newer.depth + kDepthKept < depth && bound != kNone;
    if (!is_decisive(newer.score) && (newer.bound == kNone || is_shallow)) return;
    score = newer.score;
    bound = newer.bound;
    depth = newer.depth;
  }

  // Roughly how much work it would take to find this again.
  int worth() const {
    if (is_decisive(score)) return 8 + 2 * std::min(plies_of(score), 60);
    const auto plies = [](int soonest) { return soonest == kNever ? 4 : soonest / 2; };
    return depth + plies(soonest_win) + plies(soonest_loss);
  }
};

template <class Key>
class TranspositionTable {
 public:
  explicit TranspositionTable(MemoryShare memory)
      : allowance_(memory.budget),
        buckets_(std::bit_floor(std::min(memory.bytes, kMostBytes) / sizeof(Bucket)),
                 kFirstBuckets),
        used_(std::min(buckets_.size(), kFirstBuckets)) {}

  std::size_t bytes() const { return used_ * sizeof(Bucket); }

  // Makes what is stored from now on outlast what is there. Only a shared table takes locks.
  void begin_search(bool is_shared = false) {
    age_ = age_ % 255 + 1;
    is_shared_ = is_shared;
  }

  void clear() {
    std::memset(static_cast<void*>(&buckets_[0]), 0, bytes());
    age_ = 1;
  }

  void prefetch(const Key& key) const { __builtin_prefetch(&bucket_of(key), 1); }

  // An empty entry if there is none.
  Entry find(const Key& key) const {
    Bucket& bucket = bucket_of(key);
    const Lock lock(is_shared_ ? &bucket.locked : nullptr);
    for (Place& place : bucket.places) {
      if (same_key(place.key, key) && place.entry.age) {
        place.entry.age = age_;
        return place.entry;
      }
    }
    return {};
  }

  void store(const Key& key, Entry entry) {
    Bucket& bucket = bucket_of(key);
    const Lock lock(is_shared_ ? &bucket.locked : nullptr);
    for (Place& place : bucket.places) {
      if (same_key(place.key, key) && place.entry.age) return place.entry.update(entry);
    }
    Place* cheapest = nullptr;
    int least = 1 << 30;
    for (Place& place : bucket.places) {
      const int idle = std::uint8_t(age_ - place.entry.age);
      const int worth = place.entry.age ? place.entry.worth() - 2 * idle : -(1 << 20);
      if (worth < least) least = worth, cheapest = &place;
    }
    entry.age = age_;
    *cheapest = {key, entry};
  }

  // Grows, if the memory allows, until it has room for this many entries. No other thread may be
  // using the table. Being stopped loses some entries.
  void make_room(std::uint64_t entries, const Control& control) {
    while (used_ * kPlaces < entries && used_ < buckets_.size() && !control.should_stop() &&
           allowance_.grow_to(2 * bytes()) && buckets_.commit(2 * used_)) {
      const std::size_t half = used_;
      used_ *= 2;
      for (std::size_t index = 0; index < half; ++index) {
        if (index % 4096 == 0 && control.should_stop()) return;
        for (int at = 0; at < kPlaces; ++at) {
          Place& place = buckets_[index].places[at];
          if (!place.entry.age || !(hash_of(place.key) & half)) continue;
          buckets_[index + half].places[at] = place;
          place.entry.age = 0;
        }
      }
    }
  }

 private:
  struct Place {
    Key key;
    Entry entry;
  };

  static constexpr std::size_t kFirstBuckets = 64, kMostBytes = std::size_t{1} << 38;
  static constexpr int kPlaces = std::max<int>(2, 60 / sizeof(Place));

  struct alignas(64) Bucket {
    std::atomic<bool> locked;
    Place places[kPlaces];
  };

  // A proof can't risk reading one position's key with another's entry.
  struct Lock {
    explicit Lock(std::atomic<bool>* flag) : locked(flag) {
      while (locked && locked->exchange(true, std::memory_order_acquire)) std::this_thread::yield();
    }
    ~Lock() {
      if (locked) locked->store(false, std::memory_order_release);
    }
    std::atomic<bool>* const locked;
  };

  Bucket& bucket_of(const Key& key) const { return buckets_[hash_of(key) & (used_ - 1)]; }

  Allowance allowance_;
  ZeroedArray<Bucket> buckets_;
  std::size_t used_;
  std::uint8_t age_ = 1;
  bool is_shared_ = false;
};

}  // namespace gamechest::search
