#include "tables/tablebase.hpp"

#include "support/parallel.hpp"

namespace gamechest {

Tablebase::Tablebase(const TableRules& rules, const std::filesystem::path& folder,
                     ScoreCache& cache, int most_narrow_moves)
    : rules_(rules),
      most_narrow_moves_(std::min(most_narrow_moves, kMostNarrowMoves)),
      folder_(rules_, folder),
      cache_(cache) {}

SharedScores Tablebase::sheet(SheetId id, Workers workers) {
  return cache_.find_or_make(key(id), workers.control, [&] {
    bool wide = false;
    folder_.read(RingId::of(id),
                 [&](const RingFile& file) { wide = file.longest() > most_narrow_moves_; });
    const SheetSource source = [&](SheetId later) { return sheet(later, workers); };
    const std::shared_ptr<Scores> scores = derive_sheet(rules_, id, wide, source, workers);
    if (!id.is_stored()) return scores;

    const StoredLanes lanes(rules_.index, id);
    folder_.read(RingId::of(id), [&](const RingFile& file) {
      parallel_for(pages_in(lanes.shape()), workers.threads, [&](std::size_t page, int) {
        workers.control.throw_if_stopped();
        decode_page(lanes, page, scoring(id), file.page(id, page), *scores, page * kEntriesInPage);
      });
    });
    return scores;
  });
}

SharedScores Tablebase::page(SheetId id, std::size_t page) {
  return cache_.find_or_make(key(id, page), Control(), [&] {
    std::shared_ptr<Scores> scores;
    folder_.read(RingId::of(id), [&](const RingFile& file) {
      const StoredLanes lanes(rules_.index, id);
      scores = std::make_shared<Scores>(entries_in_page(lanes.shape(), page),
                                        file.longest() > most_narrow_moves_);
      scores->visit([&]<class T>(T* all) { std::fill_n(all, scores->size(), kNoValue<T>); });
      decode_page(lanes, page, scoring(id), file.page(id, page), *scores, 0);
    });
    return scores;
  });
}

SharedScores Tablebase::packed_outcomes(SheetId id, std::size_t page) {
  return cache_.find_or_make({rules_.distances, id, page, true}, Control(), [&] {
    SharedScores block;
    folder_.read(RingId::of(id), [&](const RingFile& file) {
      block = decode_outcomes(StoredLanes(rules_.index, id), page, file.page(id, page).outcomes);
    });
    return block;
  });
}

void Tablebase::save(RingId ring, const SolvedRing& solved, Workers workers, bool must_save) {
  std::vector<PageStreams<Bytes>> pages;
  for (const int stored : {0, 2}) {
    const SheetId id = ring.sheets()[stored];
    const StoredLanes lanes(rules_.index, id);
    const std::size_t first = pages.size();
    pages.resize(first + pages_in(lanes.shape()));
    parallel_for(pages.size() - first, workers.threads, [&](std::size_t page, int) {
      workers.control.throw_if_stopped();
      pages[first + page] = encode_page(lanes, page, scoring(id), *solved.sheets[stored]);
    });
  }
  Bytes file = ring_file_bytes(rules_, ring, solved.longest, pages);
  cache_.reserve(std::ptrdiff_t(folder_.save(ring, std::move(file), must_save)));
  for (int at = 0; at < 4; ++at) cache_.insert(key(ring.sheets()[at]), solved.sheets[at]);
}

std::size_t Tablebase::count_queries(SheetId id, std::size_t more) {
  const std::lock_guard lock(queries_mutex_);
  return queries_[id] += more;
}

}  // namespace gamechest
