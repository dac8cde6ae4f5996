// All that the tables keep in memory. Over its budget, it drops the least recently used, or during
// a build what a forecast says is needed last.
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
  enum Kind {
    kWhole,
    kScorePage,
    kOutcomePage,
    kTileModel,
    kRangePage,
    kRunPage,
    kDecodedTiles,
    // These belong to one half, which the key has as the movers.
    kSquares,
    kSteps,
    kJumps,
    kLosses
  };

  const void* owner;  // The `Tablebase`.
  SubsliceId subslice;
  Kind kind = kWhole;
  std::size_t number = 0;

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
  auto find_or_make(CacheKey key, const Control& control, auto&& make) {
    using Made = typename decltype(make())::element_type;
    return std::static_pointer_cast<const Made>(find_or_make_any(key, control, make));
  }

  void insert(CacheKey key, Entry entry);

  // Takes note that an entry has grown.
  void recount(CacheKey key);

  // Follows the forecast while the result lives, unless it has one already.
  [[nodiscard]] std::shared_ptr<void> following(const Forecast& forecast);

  // Takes memory out of the budget for another use, or with a negative number gives it back.
  void reserve(std::ptrdiff_t bytes);

  // Holds a reservation while it lives.
  [[nodiscard]] std::shared_ptr<void> reserved(std::size_t bytes);

  bool has_room_for(std::size_t bytes);

  // Drops all that belongs to one owner.
  void clear(const void* owner);

  // Changes when an entry is dropped. A reader must then release what it holds, or the memory would
  // not be freed.
  std::uint64_t drops() const { return drops_.load(std::memory_order_relaxed); }

  // Changes when a whole subslice arrives.
  std::uint64_t arrivals() const { return arrivals_.load(std::memory_order_relaxed); }

 private:
  struct Held {
    CacheKey key;
    Entry entry;
    std::size_t bytes;
    std::size_t last_used;  // By the forecast's clock.
    double wait = 0;
  };
  using Entries = std::list<Held>;

  Entry find_or_make_any(CacheKey key, const Control& control, const std::function<Entry()>& make);
  Entry touch(CacheKey key);
  void erase(Entries::iterator entry);
  void make_room(std::size_t bytes);
  void trim_idle_heap(std::unique_lock<std::mutex> lock);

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
  std::size_t idle_heap_ = 0;  // At most, since it was last trimmed.
  std::atomic<std::uint64_t> drops_ = 1, arrivals_ = 1;
};

}  // namespace gamechest
