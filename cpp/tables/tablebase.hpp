// One set of tables: their files, and as much of them in memory as the budget allows.
#pragma once

#include "solve/retrograde.hpp"
#include "tables/score_cache.hpp"
#include "tables/table_folder.hpp"

namespace gamechest {

// Safe to share between threads.
class Tablebase {
 public:
  // `most_narrow_moves` is lowered by tests, to reach the two-byte code with few pieces.
  Tablebase(const TableRules& rules, const std::filesystem::path& folder, ScoreCache& cache,
            int most_narrow_moves);

  const TableRules& rules() const { return rules_; }
  TableFolder& folder() { return folder_; }
  ScoreCache& cache() { return cache_; }
  int most_narrow_moves() const { return most_narrow_moves_; }
  std::size_t memory() const { return cache_.memory(); }
  CacheKey key(SheetId id, std::size_t page = CacheKey::kWholeSheet) const {
    return {rules_.distances, id, page};
  }

  Scoring scoring(SheetId id) const {
    return rules_.scoring(pieces_in(id.movers), pieces_in(id.waiters));
  }

  // All throw MissingTable. A page has kNoValue wherever its file holds nothing.
  SharedScores sheet(SheetId id, Workers workers);
  SharedScores page(SheetId id, std::size_t page);
  SharedScores packed_outcomes(SheetId id, std::size_t page);

  void save(RingId ring, const SolvedRing& solved, Workers workers, bool must_save);

  // Adds to the number of slow look-ups in a sheet, and returns the sum.
  std::size_t count_queries(SheetId id, std::size_t more);

 private:
  const TableRules rules_;
  const int most_narrow_moves_;
  TableFolder folder_;
  ScoreCache& cache_;
  std::mutex queries_mutex_;
  std::map<SheetId, std::size_t> queries_;
};

}  // namespace gamechest
