#include "tablebase/build/scheduler.hpp"

#include "support/parallel.hpp"
#include "tablebase/build/build_order.hpp"

namespace gamechest {
namespace {

// Each thread takes the first slice whose successors are done, if the memory has room for it.
class Scheduler {
 public:
  Scheduler(Tablebase& tablebase, std::vector<SliceId> order, Workers workers,
            std::function<bool(SliceId)> may_start = {})
      : tablebase_(tablebase),
        rules_(tablebase.rules()),
        workers_(workers),
        order_(std::move(order)),
        may_start_(std::move(may_start)),
        forecast_(&tablebase),
        unfinished_(order_.begin(), order_.end()) {
    for (const SliceId slice : order_) {
      workers.control.throw_if_stopped();
      forecast_.add(rules_.index, slice);
      waiting_.push_back(
          {slice, slices_after(rules_.index, slice), memory_to_solve(rules_, slice)});
      workers.control.total += entries_in(rules_.index, slice);
    }
  }

  // `work` is told how many threads it may use for the slice.
  void run(const std::function<void(SliceId, int threads)>& work) {
    const auto recycling = tablebase_.recycling();
    // An executor hands out one slice at a time, which says nothing of what comes next.
    const auto following = order_.size() > 1 ? tablebase_.cache().following(forecast_) : nullptr;
    parallel_for(order_.size(), workers_.threads, [&](std::size_t, int) {
      const std::optional<Task> task = take();
      if (!task) return;
      try {
        workers_.control.throw_if_stopped();
        // What it reads is counted by the cache.
        const auto reservation = tablebase_.cache().reserved(working_memory(rules_, task->slice));
        work(task->slice, task->threads);
      } catch (...) {
        const std::lock_guard lock(mutex_);
        waiting_.clear();
        changed_.notify_all();
        throw;
      }
      finish(*task);
    });
  }

 private:
  struct Task {
    SliceId slice;
    std::vector<SliceId> successors;
    std::size_t memory;
    int threads = 1;
  };

  // Going further ahead for work would only push out of the cache what is about to be read.
  static constexpr int kTasksInViewForAThread = 64;

  // From this size on, a slice's own work is worth sharing among threads.
  static constexpr std::size_t kLeastSharedEntries = 1 << 20;

  // A rank band against so many pieces. Its lists of moves serve all such slices.
  using Use = std::pair<HalfId, int>;

  static Use use_of(SliceId slice) {
    const auto [larger, smaller] = larger_first(slice);
    return {larger, pieces_in(smaller)};
  }

  std::list<Task>::iterator first_ready() {
    int in_view = kTasksInViewForAThread * workers_.threads;
    for (auto task = waiting_.begin(); task != waiting_.end() && in_view-- > 0; ++task) {
      if (memory_ && memory_ + task->memory > tablebase_.cache().memory() / 3 * 2) break;
      // Listing the moves is most of a lopsided slice, and a second thread would only wait.
      const auto listed = is_listed_.find(use_of(task->slice));
      if (listed != is_listed_.end() && !listed->second) continue;
      const auto is_unfinished = [&](SliceId later) { return unfinished_.contains(later); };
      if (std::ranges::none_of(task->successors, is_unfinished)) return task;
    }
    return waiting_.end();
  }

  std::optional<Task> take() {
    std::unique_lock lock(mutex_);
    auto ready = waiting_.end();
    changed_.wait(lock,
                  [&] { return (ready = first_ready()) != waiting_.end() || waiting_.empty(); });
    if (!waiting_.empty() && may_start_ && !may_start_(ready->slice)) {
      waiting_.clear();
      changed_.notify_all();
    }
    if (waiting_.empty()) return std::nullopt;
    Task task = std::move(*ready);
    waiting_.erase(ready);
    is_listed_.try_emplace(use_of(task.slice), false);
    memory_ += task.memory;
    if (entries_in(rules_.index, task.slice) >= kLeastSharedEntries &&
        first_ready() == waiting_.end()) {
      task.threads = std::max(workers_.threads - threads_, 1);
    }
    threads_ += task.threads;
    return task;
  }

  void finish(const Task& task) {
    workers_.control.advance(entries_in(rules_.index, task.slice));
    const std::lock_guard lock(mutex_);
    memory_ -= task.memory;
    threads_ -= task.threads;
    unfinished_.erase(task.slice);
    is_listed_[use_of(task.slice)] = true;
    std::size_t first = forecast_.now();
    while (first < order_.size() && !unfinished_.contains(order_[first])) ++first;
    forecast_.advance_to(first);
    changed_.notify_all();
  }

  Tablebase& tablebase_;
  const TableRules& rules_;
  const Workers workers_;
  const std::vector<SliceId> order_;
  const std::function<bool(SliceId)> may_start_;
  BuildForecast forecast_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Task> waiting_;
  std::set<SliceId> unfinished_;
  std::map<Use, bool> is_listed_;  // False while its first slice is being solved.
  std::size_t memory_ = 0;         // Of the tasks in hand.
  int threads_ = 0;
};

std::vector<SliceId> ordered(Tablebase& tablebase, const std::vector<SliceId>& slices) {
  return in_build_order(tablebase.rules(), slices, tablebase.cache().memory());
}

}  // namespace

void build_tables(Tablebase& tablebase, const BuildPlan& plan, Workers workers, bool must_save) {
  build_while(tablebase, ordered(tablebase, plan.slices()), workers, must_save, {});
}

void build_while(Tablebase& tablebase, std::vector<SliceId> order, Workers workers, bool must_save,
                 const std::function<bool(SliceId)>& may_start) {
  Scheduler(tablebase, std::move(order), workers, may_start).run([&](SliceId slice, int threads) {
    // Another process may have built it meanwhile.
    TableFolder& folder = tablebase.folder();
    if (folder.has(slice) && folder.has_sound(slice, workers.control)) return;
    tablebase.build(slice, {threads, workers.control}, must_save);
  });
}

void for_each_slice(Tablebase& tablebase, const std::vector<SliceId>& slices, Workers workers,
                    const std::function<void(SliceId)>& visit) {
  Scheduler(tablebase, ordered(tablebase, slices), workers).run([&](SliceId slice, int) {
    visit(slice);
  });
}

}  // namespace gamechest
