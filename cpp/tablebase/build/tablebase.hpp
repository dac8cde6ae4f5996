// One game's DTW tables: their files, and as much of them in memory as the budget allows.
#pragma once

#include "tablebase/build/dtw/retrograde.hpp"
#include "tablebase/cache/score_cache.hpp"
#include "tablebase/format/table_folder.hpp"

namespace gamechest {

// Safe to share between threads.
class Tablebase {
 public:
  // `most_narrow_moves` is lowered by tests, to reach the two-byte code with few pieces.
  Tablebase(const TableRules& rules, const std::filesystem::path& folder, ScoreCache& cache,
            int most_narrow_moves);
  Tablebase(const Tablebase&) = delete;
  ~Tablebase();

  const TableRules& rules() const { return rules_; }
  TableFolder& folder() { return folder_; }
  ScoreCache& cache() { return cache_; }
  int most_narrow_moves() const { return most_narrow_moves_; }
  std::size_t memory() const { return cache_.memory(); }
  CacheKey key(SubsliceId id, std::size_t page = CacheKey::kWholeSubslice) const {
    return {this, id, page};
  }

  Scoring scoring(SubsliceId id) const {
    return rules_.scoring(pieces_in(id.movers), pieces_in(id.opponents));
  }

  // Both throw MissingTable. A page has kNoValue wherever its file holds nothing.
  SharedScores subslice(SubsliceId id, Workers workers);
  SharedScores page(SubsliceId id, std::size_t page);

  void save(SliceId slice, const SolvedSlice& solved, Workers workers, bool must_save);

  // Drops what is in the cache. The files stay.
  void release_memory() { cache_.clear(this); }

  // Counts the look-ups that a subslice has answered page by page, and returns the total so far.
  std::size_t count_queries(SubsliceId id, std::size_t more);

 private:
  const TableRules rules_;
  const int most_narrow_moves_;
  TableFolder folder_;
  ScoreCache& cache_;
  std::atomic<std::size_t> unsaved_bytes_ = 0;  // Reserved in the cache.
  std::mutex queries_mutex_;
  std::map<SubsliceId, std::size_t> queries_;
};

}  // namespace gamechest
