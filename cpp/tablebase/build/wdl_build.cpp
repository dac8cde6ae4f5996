#include "tablebase/build/wdl_build.hpp"

#include <condition_variable>

#include "support/parallel.hpp"
#include "tablebase/build/build_order.hpp"

namespace gamechest {
namespace {

// Each thread takes the first slice whose successors are solved, if the memory has room for it.
class WdlBuilder {
 public:
  WdlBuilder(WdlTablebase& tablebase, const BuildPlan& plan, Workers workers, bool must_save)
      : tablebase_(tablebase),
        index_(tablebase.rules().index),
        workers_(workers),
        must_save_(must_save),
        order_(in_build_order(index_, plan.slices(), tablebase.cache().memory())),
        forecast_(&tablebase),
        unsolved_(order_.begin(), order_.end()) {
    for (const SliceId slice : order_) {
      forecast_.add(index_, slice);
      waiting_.push_back(
          {slice, slices_after(index_, slice), memory_to_solve(tablebase.rules(), slice, false)});
      workers.control.total += entries_in(index_, slice);
    }
  }

  void run() {
    const auto recycling = tablebase_.recycling();
    // An executor hands out one slice at a time, which says nothing of what comes next.
    const auto following = order_.size() > 1 ? tablebase_.cache().following(forecast_) : nullptr;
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

  // A rank band against so many pieces. Its lists of moves serve all such slices.
  using Use = std::pair<HalfId, int>;

  static Use use_of(SliceId slice) {
    const auto [larger, smaller] = larger_first(slice);
    return {larger, pieces_in(smaller)};
  }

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
        // Listing the moves is most of a lopsided slice, and a second thread would only wait.
        if (!is_listed_.try_emplace(use_of(task->slice), false).second &&
            !is_listed_[use_of(task->slice)])
          continue;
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

  void finish(const Task& task) {
    const std::lock_guard lock(mutex_);
    in_use_ -= task.memory;
    unsolved_.erase(task.slice);
    is_listed_[use_of(task.slice)] = true;
    std::size_t first = forecast_.now();
    while (first < order_.size() && !unsolved_.contains(order_[first])) ++first;
    forecast_.advance_to(first);
    changed_.notify_all();
  }

  WdlTablebase& tablebase_;
  const PlacementIndex& index_;
  const Workers workers_;
  const bool must_save_;
  const std::vector<SliceId> order_;
  BuildForecast forecast_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Task> waiting_;
  std::set<SliceId> unsolved_;
  std::map<Use, bool> is_listed_;  // False while its first slice is being solved.
  std::size_t in_use_ = 0;
};

}  // namespace

void build_wdl_tables(WdlTablebase& tablebase, const BuildPlan& plan, Workers workers,
                      bool must_save) {
  tablebase.folder().tidy();
  WdlBuilder(tablebase, plan, workers, must_save).run();
}

}  // namespace gamechest
