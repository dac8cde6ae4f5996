#include "tablebase/build/build.hpp"

#include <string>

#include "support/parallel.hpp"

namespace gamechest {
namespace {

// From this size on, a slice's own work is worth sharing among threads.
constexpr std::size_t kLeastSharedEntries = 1 << 20;

// From this budget on, the share that the cache leaves uncounted covers what malloc keeps.
constexpr std::size_t kLeastAmpleMemory = 250'000'000;

class Builder {
 public:
  Builder(Tablebase& tablebase, const std::vector<std::vector<SliceId>>& waves, Workers workers,
          bool must_save)
      : tablebase_(tablebase),
        rules_(tablebase.rules()),
        workers_(workers),
        must_save_(must_save),
        scratch_(workers.threads) {
    for (const auto& wave : waves) {
      for (const SliceId slice : wave) {
        workers.control.total += entries_in(rules_.index, slice);
        most_pieces_ = std::max(most_pieces_, slice.first.pieces());
        for (const SliceId later : slices_after(rules_.index, slice)) ++readers_left_[later];
      }
    }
  }

  void solve_wave(std::vector<SliceId> wave) {
    // As many slices side by side as half of the memory holds; the rest one at a time.
    const auto threads = std::size_t(workers_.threads);
    const auto too_large = [&](SliceId slice) {
      return memory_to_solve(rules_, slice, false) * threads > tablebase_.memory() / 2;
    };
    std::vector<SliceId> alone, together;
    for (const SliceId slice : wave) (too_large(slice) ? alone : together).push_back(slice);
    // In a short wave, the last few would leave threads idle. If they are large, share each
    // instead.
    if (together.size() < threads ||
        (together.size() < 3 * threads && together.size() % threads != 0)) {
      const auto spare = std::ptrdiff_t(together.size() % threads);
      if (spare && entries_in(rules_.index, together[spare - 1]) >= kLeastSharedEntries) {
        alone.insert(alone.end(), together.begin(), together.begin() + spare);
        together.erase(together.begin(), together.begin() + spare);
      }
    }

    for (const SliceId slice : alone) {
      if (too_large(slice)) std::ranges::generate(scratch_, [] { return Buffer(); });
      const auto reservation = tablebase_.cache().reserved(working_memory(slice));
      solve(slice, workers_.threads, scratch_[0]);
      if (too_large(slice)) scratch_[0] = Buffer();
    }
    std::size_t most = 0;
    for (const SliceId slice : together) most = std::max(most, working_memory(slice));
    const auto reservation = tablebase_.cache().reserved(most * threads);
    parallel_for(together.size(), workers_.threads,
                 [&](std::size_t at, int worker) { solve(together[at], 1, scratch_[worker]); });

    for (const SliceId slice : wave) retire_after(slice);
  }

 private:
  std::size_t working_memory(SliceId slice) const {
    std::size_t kept = 0;
    for (const Buffer& buffer : scratch_) kept = std::max(kept, buffer.bytes());
    return memory_to_solve(rules_, slice, false) + kept;
  }

  void solve(SliceId slice, int threads, Buffer& scratch) {
    const Workers workers{threads, workers_.control, tablebase_.memory() < kLeastAmpleMemory};
    // Another process may have built it meanwhile.
    if (!tablebase_.folder().has_sound(slice, workers.control)) {
      const SubsliceSource source = [&](SubsliceId id) { return tablebase_.subslice(id, workers); };
      std::shared_ptr<void> reservation;
      const SolvedSlice solved =
          solve_slice(rules_, slice, source, workers, scratch, tablebase_.most_narrow_moves(),
                      [&] { reservation = reserve_for_wide_scores(slice); });
      if (solved.longest > kMostMoves)
        throw TableError("an ending is too long for the table format");
      tablebase_.save(slice, solved, workers, must_save_);
    }
    workers.control.advance(entries_in(rules_.index, slice));
  }

  std::shared_ptr<void> reserve_for_wide_scores(SliceId slice) {
    const std::size_t needed = memory_to_solve(rules_, slice, true);
    if (needed > tablebase_.memory()) {
      throw TableError("a table has endings too long for one byte, and so needs " +
                       std::to_string(needed / 1000000 + 1) +
                       " MB of memory; pass a larger memory=");
    }
    return tablebase_.cache().reserved(needed - memory_to_solve(rules_, slice, false));
  }

  // Marks the slices that the rest of the plan won't read, so that the cache drops them first.
  void retire_after(SliceId done) {
    std::vector<SliceId> candidates = slices_after(rules_.index, done);
    for (const SliceId later : candidates) {
      GAMECHEST_CHECK(readers_left_[later] > 0);
      --readers_left_[later];
    }
    candidates.push_back(done);
    for (const SliceId slice : candidates) {
      // Smaller tables are also read by captures of several pieces, which the plan doesn't list.
      if (readers_left_[slice] > 0 || slice.first.pieces() < most_pieces_ - 1) continue;
      for (const SubsliceId id : slice.subslices()) tablebase_.cache().retire(tablebase_.key(id));
    }
  }

  Tablebase& tablebase_;
  const TableRules& rules_;
  const Workers workers_;
  const bool must_save_;
  std::vector<Buffer> scratch_;
  std::map<SliceId, int> readers_left_;
  int most_pieces_ = 0;
};

}  // namespace

void build_tables(Tablebase& tablebase, const std::vector<std::vector<SliceId>>& waves,
                  Workers workers, bool must_save) {
  tablebase.folder().tidy();
  Builder builder(tablebase, waves, workers, must_save);
  for (const auto& wave : waves) builder.solve_wave(wave);
}

}  // namespace gamechest
