#include "tablebase/wdl/wdl_build.hpp"

#include <condition_variable>

#include "support/parallel.hpp"

namespace gamechest {
namespace {

// The bytes that each placement of the grouped side keeps in use, with its smaller tables. It is
// for four pieces a side, which is the only material that needs many groups.
constexpr std::size_t kBytesForAPlacementInAGroup = 32'000;

// Orders slices so that few are waiting to be read at any time, since one that the cache has
// dropped costs half as much to decode as it did to solve. The side with fewer pieces is cut into
// groups of rank bands. For each group, the other side goes through all its own, level by level.
class BuildOrder {
 public:
  BuildOrder(const PlacementIndex& index, std::size_t memory)
      : index_(index), group_size_(memory / kBytesForAPlacementInAGroup + 1) {}

  auto key(SliceId slice) {
    auto [swept, grouped] = slice.first;
    if (pieces_in(swept) < pieces_in(grouped)) std::swap(swept, grouped);
    const Place outer = place_of(grouped), inner = place_of(swept);
    return std::tuple(slice.first.pieces(), pieces_in(grouped), outer.group, inner.level,
                      outer.level, swept, grouped, slice);
  }

 private:
  struct Place {
    int level;  // One more than that of any rank band that a step leads to.
    std::size_t group;
  };

  Place place_of(HalfId half) {
    std::vector<Place>& places = places_[pieces_in(half)];
    if (places.empty()) places = places_of(pieces_in(half));
    return places[band_of(half)];
  }

  std::vector<Place> places_of(int pieces) const {
    std::vector<Place> places(index_.bands(pieces));
    std::vector<std::pair<int, std::uint32_t>> by_level;
    for (std::uint32_t band = 0; band < places.size(); ++band) {
      for (const HalfId later : index_.links(half_id(pieces, band, 0)).after_step) {
        if (band_of(later) == band) continue;
        places[band].level = std::max(places[band].level, places[band_of(later)].level + 1);
      }
      by_level.emplace_back(places[band].level, band);
    }
    std::ranges::sort(by_level);
    std::size_t before = 0;
    for (const auto& [level, band] : by_level) {
      places[band].group = before / group_size_;
      before += 2 * index_.size(half_id(pieces, band, 0));
    }
    return places;
  }

  const PlacementIndex& index_;
  const std::size_t group_size_;
  std::map<int, std::vector<Place>> places_;
};

// Each thread takes the first slice whose successors are solved, if the memory has room for it.
class WdlBuilder {
 public:
  WdlBuilder(WdlTablebase& tablebase, const std::vector<std::vector<SliceId>>& waves,
             Workers workers, bool must_save)
      : tablebase_(tablebase),
        index_(tablebase.rules().index),
        workers_(workers),
        must_save_(must_save) {
    BuildOrder order(index_, tablebase.cache().memory());
    std::vector<decltype(order.key({}))> keys;
    for (const auto& wave : waves) {
      for (const SliceId slice : wave) keys.push_back(order.key(slice));
    }
    std::ranges::sort(keys);
    for (const auto& key : keys) {
      const SliceId slice = std::get<SliceId>(key);
      waiting_.push_back(
          {slice, slices_after(index_, slice), memory_to_solve(tablebase.rules(), slice, false)});
      unsolved_.insert(slice);
      for (const SliceId later : waiting_.back().successors) ++readers_left_[later];
      workers.control.total += entries_in(index_, slice);
      most_pieces_ = slice.first.pieces();
    }
  }

  void run() {
    const auto recycling = tablebase_.recycling();
    parallel_for(std::min<std::size_t>(waiting_.size(), workers_.threads), workers_.threads,
                 [&](std::size_t, int) { work(); });
  }

 private:
  struct Task {
    SliceId slice;
    std::vector<SliceId> successors;
    std::size_t memory;
  };

  // Going further ahead for work would only push out of the cache what is about to be read.
  static constexpr int kTasksInViewForAThread = 64;

  void work() {
    try {
      while (const std::optional<Task> task = take()) {
        solve(task->slice);
        finish(*task);
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      waiting_.clear();
      changed_.notify_all();
      throw;
    }
  }

  std::optional<Task> take() {
    for (std::unique_lock lock(mutex_); !waiting_.empty(); changed_.wait(lock)) {
      auto task = waiting_.begin();
      for (int seen = 0; task != waiting_.end() && seen < kTasksInViewForAThread * workers_.threads;
           ++task, ++seen) {
        if (in_use_ && in_use_ + task->memory > tablebase_.cache().memory() / 3 * 2) break;
        const auto is_unsolved = [&](SliceId later) { return unsolved_.contains(later); };
        if (std::ranges::any_of(task->successors, is_unsolved)) continue;
        Task taken = std::move(*task);
        waiting_.erase(task);
        in_use_ += taken.memory;
        return taken;
      }
      GAMECHEST_CHECK(in_use_ > 0);
    }
    return std::nullopt;
  }

  void solve(SliceId slice) {
    const Control& control = workers_.control;
    control.throw_if_stopped();
    // Another process may have built it meanwhile.
    if (!tablebase_.folder().has_sound(slice, control)) {
      // What it reads is counted by the cache. Each plane has a twin, of its open positions.
      std::size_t own = 0;
      for (const SubsliceId id : slice.subslices()) own += 2 * PlaneShape(index_, id).bytes();
      const auto reservation = tablebase_.cache().reserved(own);
      tablebase_.save(slice, solve_planes(tablebase_, slice, control), control, must_save_);
    }
    workers_.control.advance(entries_in(index_, slice));
  }

  void finish(Task task) {
    const std::lock_guard lock(mutex_);
    in_use_ -= task.memory;
    unsolved_.erase(task.slice);
    for (const SliceId later : task.successors) --readers_left_[later];
    task.successors.push_back(task.slice);
    for (const SliceId slice : task.successors) {
      // Smaller tables are also read by captures of several pieces, which the plan doesn't list.
      if (readers_left_[slice] > 0 || slice.first.pieces() < most_pieces_ - 1) continue;
      for (const SubsliceId id : slice.subslices()) tablebase_.cache().retire(tablebase_.key(id));
    }
    changed_.notify_all();
  }

  WdlTablebase& tablebase_;
  const PlacementIndex& index_;
  const Workers workers_;
  const bool must_save_;
  int most_pieces_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Task> waiting_;
  std::set<SliceId> unsolved_;
  std::map<SliceId, int> readers_left_;
  std::size_t in_use_ = 0;
};

}  // namespace

void build_wdl_tables(WdlTablebase& tablebase, const std::vector<std::vector<SliceId>>& waves,
                      Workers workers, bool must_save) {
  tablebase.folder().tidy();
  WdlBuilder(tablebase, waves, workers, must_save).run();
}

}  // namespace gamechest
