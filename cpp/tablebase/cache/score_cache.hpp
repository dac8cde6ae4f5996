// The subslices and pages that are in memory. Over its budget, it drops the least recently used,
// or during a build those that a forecast says are needed last.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <set>

#include "support/control.hpp"
#include "tablebase/index/slice.hpp"

namespace gamechest {

struct CacheKey {
  static constexpr std::size_t kWholeSubslice = ~std::size_t{0};

  enum Kind { kValues, kPackedWdl, kTiles, kSquares, kSteps, kJumps, kLosses };

  const void* owner;  // The `Tablebase` or `WdlTablebase`.
  SubsliceId subslice;
  std::size_t page = kWholeSubslice;
  Kind kind = kValues;  // What belongs to one half has it as the movers, and no opponents.

  auto operator<=>(const CacheKey&) const = default;
};

// When entries will be read again. The cache asks while it holds its lock.
class Forecast {
 public:
  virtual ~Forecast() = default;
  virtual std::size_t now() const = 0;
  virtual double wait_for(const CacheKey& key, std::size_t last_used) const = 0;
};

// Safe to share between threads, and between the tables of several games.
class ScoreCache {
 public:
  using Entry = std::shared_ptr<const Cached>;

  explicit ScoreCache(std::size_t memory);

  std::size_t memory() const { return memory_; }

  template <class T>
  std::shared_ptr<const T> find(CacheKey key) {
    const std::lock_guard lock(mutex_);
    return std::static_pointer_cast<const T>(touch(key));
  }

  // Only one thread makes a key's entry; others that want it wait.
  template <class T>
  std::shared_ptr<const T> find_or_make(CacheKey key, const Control& control, auto&& make) {
    return std::static_pointer_cast<const T>(find_or_make_any(key, control, make));
  }

  void insert(CacheKey key, Entry entry);

  // Makes it the first to go.
  void retire(CacheKey key);

  // Follows the forecast while the result lives, unless it has one already.
  [[nodiscard]] std::shared_ptr<void> following(const Forecast& forecast);

  // Takes memory out of the budget for another use, or with a negative number gives it back.
  void reserve(std::ptrdiff_t bytes);

  // Holds a reservation while it lives.
  [[nodiscard]] std::shared_ptr<void> reserved(std::size_t bytes);

  bool has_room_for(std::size_t bytes);

  // Drops all that belongs to one owner.
  void clear(const void* owner);

  // Changes when scores are dropped or a whole subslice arrives. A reader that keeps pointers to
  // scores must then release them, or the memory would not be freed.
  std::uint64_t epoch() const { return epoch_.load(std::memory_order_relaxed); }

 private:
  struct Held {
    CacheKey key;
    Entry entry;
    std::size_t last_used;  // By the forecast's clock.
    double wait = 0;
  };
  using Entries = std::list<Held>;

  Entry find_or_make_any(CacheKey key, const Control& control, const std::function<Entry()>& make);
  Entry touch(CacheKey key);
  void erase(Entries::iterator entry);
  void shrink_to(std::size_t bytes);

  std::mutex mutex_;
  std::condition_variable made_;
  Entries oldest_first_;
  std::map<CacheKey, Entries::iterator> entries_;
  std::set<CacheKey> being_made_;
  const Forecast* forecast_ = nullptr;
  const std::size_t memory_;
  std::size_t budget_;
  std::size_t reserved_ = 0;
  std::size_t bytes_ = 0;
  std::atomic<std::uint64_t> epoch_{1};
};

}  // namespace gamechest
