#include "tables/build.hpp"

#include <string>

#include "support/parallel.hpp"

namespace gamechest {
namespace {

// From this size on, a ring's own work is worth sharing among threads.
constexpr std::size_t kLeastSharedEntries = 1 << 20;

class Builder {
 public:
  Builder(Tablebase& tablebase, const std::vector<std::vector<RingId>>& waves, Workers workers,
          bool must_save)
      : tablebase_(tablebase),
        rules_(tablebase.rules()),
        workers_(workers),
        must_save_(must_save),
        scratch_(workers.threads) {
    for (const auto& wave : waves) {
      for (const RingId ring : wave) {
        workers.control.total += entries_in(rules_.index, ring);
        most_pieces_ = std::max(most_pieces_, ring.first.pieces());
        for (const RingId later : rings_after(rules_.index, ring)) ++readers_left_[later];
      }
    }
  }

  void solve_wave(std::vector<RingId> wave) {
    // As many rings side by side as half of the memory holds; the rest one at a time.
    const auto threads = std::size_t(workers_.threads);
    const auto too_large = [&](RingId ring) {
      return memory_to_solve(rules_, ring, false) * threads > tablebase_.memory() / 2;
    };
    std::vector<RingId> alone, together;
    for (const RingId ring : wave) (too_large(ring) ? alone : together).push_back(ring);
    if (together.size() < threads ||
        (together.size() < 3 * threads && together.size() % threads != 0)) {
      const auto spare = std::ptrdiff_t(together.size() % threads);
      if (spare && entries_in(rules_.index, together[spare - 1]) >= kLeastSharedEntries) {
        alone.insert(alone.end(), together.begin(), together.begin() + spare);
        together.erase(together.begin(), together.begin() + spare);
      }
    }

    for (const RingId ring : alone) {
      if (too_large(ring)) std::ranges::generate(scratch_, [] { return Buffer(); });
      const auto reservation = tablebase_.cache().reserved(working_memory(ring));
      solve(ring, workers_.threads, scratch_[0]);
      if (too_large(ring)) scratch_[0] = Buffer();
    }
    std::size_t most = 0;
    for (const RingId ring : together) most = std::max(most, working_memory(ring));
    const auto reservation = tablebase_.cache().reserved(most * threads);
    parallel_for(together.size(), workers_.threads,
                 [&](std::size_t at, int worker) { solve(together[at], 1, scratch_[worker]); });

    for (const RingId ring : wave) retire_after(ring);
  }

 private:
  std::size_t working_memory(RingId ring) const {
    std::size_t kept = 0;
    for (const Buffer& buffer : scratch_) kept = std::max(kept, buffer.bytes());
    return memory_to_solve(rules_, ring, false) + kept;
  }

  void solve(RingId ring, int threads, Buffer& scratch) {
    const Workers workers{threads, workers_.control};
    // Another process may have built it meanwhile.
    if (!tablebase_.folder().has_sound(ring, workers.control)) {
      const SheetSource source = [&](SheetId id) { return tablebase_.sheet(id, workers); };
      std::shared_ptr<void> reservation;
      const SolvedRing solved =
          solve_ring(rules_, ring, source, workers, scratch, tablebase_.most_narrow_moves(),
                     [&] { reservation = reserve_for_wide_scores(ring); });
      if (solved.longest > kMostMoves)
        throw TableError("an ending is too long for the table format");
      tablebase_.save(ring, solved, workers, must_save_);
    }
    workers.control.advance(entries_in(rules_.index, ring));
  }

  std::shared_ptr<void> reserve_for_wide_scores(RingId ring) {
    const std::size_t needed = memory_to_solve(rules_, ring, true);
    if (needed > tablebase_.memory()) {
      throw TableError("a table has endings too long for one byte, and so needs " +
                       std::to_string(needed / 1000000 + 1) +
                       " MB of memory; pass a larger memory=");
    }
    return tablebase_.cache().reserved(needed - memory_to_solve(rules_, ring, false));
  }

  // What no ring of the plan will read again is the first to leave memory.
  void retire_after(RingId done) {
    std::vector<RingId> candidates = rings_after(rules_.index, done);
    for (const RingId later : candidates) --readers_left_[later];
    candidates.push_back(done);
    for (const RingId ring : candidates) {
      // Smaller tables are also read by captures of several pieces, which the plan doesn't list.
      if (readers_left_[ring] > 0 || ring.first.pieces() < most_pieces_ - 1) continue;
      for (const SheetId id : ring.sheets()) tablebase_.cache().retire(tablebase_.key(id));
    }
  }

  Tablebase& tablebase_;
  const TableRules& rules_;
  const Workers workers_;
  const bool must_save_;
  std::vector<Buffer> scratch_;
  std::map<RingId, int> readers_left_;
  int most_pieces_ = 0;
};

}  // namespace

void build_tables(Tablebase& tablebase, const std::vector<std::vector<RingId>>& waves,
                  Workers workers, bool must_save) {
  tablebase.folder().tidy();
  Builder builder(tablebase, waves, workers, must_save);
  for (const auto& wave : waves) builder.solve_wave(wave);
}

}  // namespace gamechest
