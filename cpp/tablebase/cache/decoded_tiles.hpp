// The tiles that were decoded last. Reading takes no lock, since a search reads millions a second.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "support/zeroed_array.hpp"
#include "tablebase/format/tile_codec.hpp"

namespace gamechest {

// One entry of the cache, which grows until it is full and then overwrites its oldest tile. Safe to
// share between threads.
class DecodedTiles final : public Cached {
 public:
  explicit DecodedTiles(std::size_t most_bytes)
      : slots_(std::clamp<std::size_t>(most_bytes / kBytesForATile, 1, kMostTiles), 1),
        index_(std::bit_ceil(2 * slots_.size())) {}

  std::size_t bytes() const override {
    return std::min((inserted_ / kTilesInAStep + 1) * kTilesInAStep, slots_.size()) *
           kBytesForATile;
  }

  static std::uint64_t key_of(const Address& address) {
    const auto [id, mover, opponent] = address;
    const auto short_id = [](HalfId half) {
      return std::uint64_t(pieces_in(half) << 13 | half % 8192);
    };
    GAMECHEST_CHECK(band_of(id.movers) < 4096 && band_of(id.opponents) < 4096);
    GAMECHEST_CHECK((mover | opponent) / kWordBits < 1 << 16);
    return short_id(id.movers) << 48 | short_id(id.opponents) << 32 | mover / kWordBits << 16 |
           opponent / kWordBits;
  }

  // A look-up waits twice for memory. These two steps, some time apart, spare it that.
  void prefetch_index(const Address& address) const {
    __builtin_prefetch(&index_of(key_of(address)));
  }
  void prefetch_row(const Address& address) const {
    const Slot& slot = slots_[index_of(key_of(address)).load(std::memory_order_relaxed)];
    __builtin_prefetch(&slot);
    __builtin_prefetch(&slot.rows[address.opponent % kWordBits]);
  }

  // A sequence lock: the version is odd during a write, and any write changes it.
  std::optional<Outcome> outcome(std::uint64_t key, std::uint32_t mover,
                                 std::uint32_t opponent) const {
    const Slot& slot = slots_[index_of(key).load(std::memory_order_relaxed)];
    const std::uint64_t version = slot.version.load(std::memory_order_acquire);
    const bool is_wanted = slot.key.load(std::memory_order_acquire) == key;
    const auto& row = slot.rows[opponent % kWordBits];
    const Word loses = row[kLoses].load(std::memory_order_acquire);
    const Word not_wins = row[kNotWins].load(std::memory_order_acquire);
    if (!is_wanted || version % 2 || slot.version.load(std::memory_order_relaxed) != version) {
      return std::nullopt;
    }
    return outcome_in({loses, not_wins}, mover);
  }

  // Returns whether `bytes` has grown.
  bool insert(std::uint64_t key, const Tile& tile) const {
    const std::lock_guard lock(mutex_);
    if (!slots_.commit((inserted_ / kTilesInAStep + 1) * kTilesInAStep)) return false;
    const auto place = std::uint32_t(inserted_++ % slots_.size());
    Slot& slot = slots_[place];
    const std::uint64_t version = slot.version.load(std::memory_order_relaxed);
    slot.version.store(version + 1, std::memory_order_relaxed);
    slot.key.store(key, std::memory_order_release);
    for (std::size_t row = 0; row < kWordBits; ++row) {
      for (const Plane plane : kPlanes) {
        slot.rows[row][plane].store(tile[row][plane], std::memory_order_release);
      }
    }
    slot.version.store(version + 2, std::memory_order_release);
    index_of(key).store(place, std::memory_order_relaxed);
    return inserted_ % kTilesInAStep == 0 && inserted_ < slots_.size();
  }

 private:
  struct Slot {
    std::atomic<std::uint64_t> version, key;
    std::atomic<Word> rows[kWordBits][std::size(kPlanes)];
  };

  static constexpr std::size_t kBytesForATile = sizeof(Slot) + 4 * sizeof(std::uint32_t);
  static constexpr std::size_t kMostTiles = 1 << 24, kTilesInAStep = 2048;

  std::atomic<std::uint32_t>& index_of(std::uint64_t key) const {
    return index_[((key ^ key >> 29) * 0x9E3779B97F4A7C15 >> 32) & (index_.size() - 1)];
  }

  mutable ZeroedArray<Slot> slots_;
  ZeroedArray<std::atomic<std::uint32_t>> index_;
  mutable std::mutex mutex_;
  mutable std::atomic<std::size_t> inserted_ = 0;
};

}  // namespace gamechest
