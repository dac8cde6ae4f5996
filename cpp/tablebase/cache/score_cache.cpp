#include "tablebase/cache/score_cache.hpp"

#include <chrono>
#include <cmath>

#include "support/platform.hpp"

namespace gamechest {

// How often a thread that waits looks whether it has been told to stop.
constexpr auto kStopInterval = std::chrono::milliseconds(20);

// More decoded tiles than this fraction of the memory are mostly of earlier searches, and a build
// has better use for the room.
constexpr std::size_t kTileShareInBuild = 12;

// A whole subslice has pages of its own, so it can't reuse the heap that other entries leave. That
// is given back whenever it may have come to this fraction of the memory, and is worth the time.
constexpr std::size_t kIdleHeapShare = 64, kLeastIdleHeap = 8'000'000;

ScoreCache::ScoreCache(std::size_t memory) : memory_(memory), budget_(memory) {
  // For what isn't counted: the placement index, files being written, and the allocator's slack.
  const std::size_t for_any_build =
      memory < 16'000'000 ? 0 : std::min<std::size_t>(memory / 3, 16'000'000);
  reserve(std::ptrdiff_t(std::min<std::size_t>(memory / 8, 350'000'000) + for_any_build));
}

ScoreCache::Entry ScoreCache::touch(CacheKey key) {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return nullptr;
  oldest_first_.splice(oldest_first_.end(), oldest_first_, found->second);
  if (forecast_) found->second->last_used = forecast_->now();
  return found->second->entry;
}

ScoreCache::Entry ScoreCache::find_or_make_any(CacheKey key, const Control& control,
                                               const std::function<Entry()>& make) {
  for (std::unique_lock lock(mutex_);; made_.wait_for(lock, kStopInterval)) {
    if (Entry made = touch(key)) return made;
    if (being_made_.insert(key).second) break;
    control.throw_if_stopped();
  }
  const std::shared_ptr<void> on_exit(nullptr, [&](void*) {
    const std::lock_guard lock(mutex_);
    being_made_.erase(key);
    made_.notify_all();
  });
  Entry made = make();
  insert(key, made);
  return made;
}

void ScoreCache::insert(CacheKey key, Entry made) {
  std::unique_lock lock(mutex_);
  if (touch(key)) return;
  if (key.kind == CacheKey::kWhole) {
    // A whole subslice makes its pages redundant.
    auto page = entries_.lower_bound(key);
    while (page != entries_.end() && page->first.owner == key.owner &&
           page->first.subslice == key.subslice) {
      erase(page++->second);
    }
    ++arrivals_;
  }
  const std::size_t bytes = made->bytes(), now = forecast_ ? forecast_->now() : 0;
  make_room(bytes);
  bytes_ += bytes;
  entries_[key] = oldest_first_.insert(oldest_first_.end(), {key, std::move(made), bytes, now});
  trim_idle_heap(std::move(lock));
}

void ScoreCache::recount(CacheKey key) {
  std::unique_lock lock(mutex_);
  if (const Entry grown = touch(key)) {
    const std::size_t bytes = grown->bytes();
    bytes_ += bytes - std::exchange(entries_[key]->bytes, bytes);
    make_room(0);
    trim_idle_heap(std::move(lock));
  }
}

void ScoreCache::reserve(std::ptrdiff_t bytes) {
  std::unique_lock lock(mutex_);
  GAMECHEST_CHECK(bytes >= 0 || reserved_ >= std::size_t(-bytes));
  reserved_ += std::size_t(bytes);
  budget_ = memory_ - std::min(memory_, reserved_);
  make_room(0);
  trim_idle_heap(std::move(lock));
}

std::shared_ptr<void> ScoreCache::reserved(std::size_t bytes) {
  reserve(std::ptrdiff_t(bytes));
  return {nullptr, [this, bytes](void*) { reserve(-std::ptrdiff_t(bytes)); }};
}

std::shared_ptr<void> ScoreCache::following(const Forecast& forecast) {
  const std::lock_guard lock(mutex_);
  if (forecast_) return nullptr;
  forecast_ = &forecast;
  for (Held& held : oldest_first_) held.last_used = 0;
  return {nullptr, [this](void*) {
            const std::lock_guard ending(mutex_);
            forecast_ = nullptr;
          }};
}

bool ScoreCache::has_room_for(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  return bytes_ + bytes <= budget_;
}

void ScoreCache::clear(const void* owner) {
  const std::lock_guard lock(mutex_);
  auto entry = entries_.lower_bound({owner, {0, 0}});
  while (entry != entries_.end() && entry->first.owner == owner) erase(entry++->second);
  ++drops_;
}

void ScoreCache::erase(Entries::iterator entry) {
  GAMECHEST_CHECK(bytes_ >= entry->bytes);
  bytes_ -= entry->bytes;
  if (entry->key.kind != CacheKey::kWhole) idle_heap_ += entry->bytes;
  entries_.erase(entry->key);
  oldest_first_.erase(entry);
  ++drops_;
}

void ScoreCache::make_room(std::size_t bytes) {
  if (bytes_ + bytes <= budget_) return;
  if (forecast_) {
    for (Held& held : oldest_first_) {
      const bool is_hoard =
          held.key.kind == CacheKey::kDecodedTiles && held.bytes > memory_ / kTileShareInBuild;
      held.wait = is_hoard ? HUGE_VAL : forecast_->wait_for(held.key, held.last_used);
    }
    oldest_first_.sort([](const Held& a, const Held& b) { return a.wait > b.wait; });
  }
  // Each eviction makes every reader drop what it holds, so free 3% more than is needed.
  const std::size_t most = budget_ - std::min(budget_, bytes + budget_ / 32);
  // Dropping what is in use frees nothing until its user lets go, so that comes last.
  for (const bool spares_used : {true, false}) {
    for (auto next = oldest_first_.begin(); next != oldest_first_.end() && bytes_ > most;) {
      if (const auto held = next++; !spares_used || held->entry.use_count() == 1) erase(held);
    }
  }
}

void ScoreCache::trim_idle_heap(std::unique_lock<std::mutex> lock) {
  if (idle_heap_ < std::max(memory_ / kIdleHeapShare, kLeastIdleHeap)) return;
  idle_heap_ = 0;
  lock.unlock();  // It walks the whole heap, and readers need not wait for that.
  platform::trim_heap();
}

}  // namespace gamechest
