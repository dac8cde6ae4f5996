#include "tablebase/build/tablebase.hpp"

#include "support/parallel.hpp"

namespace gamechest {

Tablebase::Tablebase(const TableRules& rules, const std::filesystem::path& folder,
                     ScoreCache& cache, int most_narrow_moves)
    : rules_(rules),
      most_narrow_moves_(std::min(most_narrow_moves, kMostNarrowMoves)),
      folder_(rules_, folder),
      cache_(cache) {}

Tablebase::~Tablebase() {
  release_memory();
  cache_.reserve(-std::ptrdiff_t(unsaved_bytes_));
}

SharedScores Tablebase::subslice(SubsliceId id, Workers workers) {
  return cache_.find_or_make<Scores>(key(id), workers.control, [&] {
    bool wide = false;
    folder_.read(SliceId::of(id),
                 [&](const SliceFile& file) { wide = file.longest() > most_narrow_moves_; });
    const SubsliceSource source = [&](SubsliceId later) { return subslice(later, workers); };
    const std::shared_ptr<Scores> scores = derive_subslice(rules_, id, wide, source, workers);
    if (!id.is_stored()) return scores;

    const StoredPositions stored(rules_.index, id);
    folder_.read(SliceId::of(id), [&](const SliceFile& file) {
      parallel_for(pages_in(stored.shape()), workers.threads, [&](std::size_t page, int) {
        workers.control.throw_if_stopped();
        decode_page(stored, page, scoring(id), file.page(id, page), *scores, page * kEntriesInPage);
      });
    });
    return scores;
  });
}

SharedScores Tablebase::page(SubsliceId id, std::size_t page) {
  GAMECHEST_CHECK(id.is_stored());
  return cache_.find_or_make<Scores>(key(id, page), Control(), [&] {
    std::shared_ptr<Scores> scores;
    folder_.read(SliceId::of(id), [&](const SliceFile& file) {
      const StoredPositions stored(rules_.index, id);
      scores = std::make_shared<Scores>(entries_in_page(stored.shape(), page),
                                        file.longest() > most_narrow_moves_);
      scores->visit([&]<class T>(T* all) { std::fill_n(all, scores->size(), kNoValue<T>); });
      decode_page(stored, page, scoring(id), file.page(id, page), *scores, 0);
    });
    return scores;
  });
}

void Tablebase::save(SliceId slice, const SolvedSlice& solved, Workers workers, bool must_save) {
  std::vector<PageStreams> pages;
  for (const int at : {0, 2}) {
    const SubsliceId id = slice.subslices()[at];
    const StoredPositions stored(rules_.index, id);
    const std::size_t first = pages.size();
    pages.resize(first + pages_in(stored.shape()));
    parallel_for(pages.size() - first, workers.threads, [&](std::size_t page, int) {
      workers.control.throw_if_stopped();
      pages[first + page] = encode_page(stored, page, scoring(id), *solved.subslices[at]);
    });
  }
  Bytes file = slice_file_bytes(rules_, slice, solved.longest, pages);
  const std::size_t unsaved = folder_.save(slice, std::move(file), must_save);
  cache_.reserve(std::ptrdiff_t(unsaved));
  unsaved_bytes_ += unsaved;
  for (int at = 0; at < 4; ++at) cache_.insert(key(slice.subslices()[at]), solved.subslices[at]);
}

std::size_t Tablebase::count_queries(SubsliceId id, std::size_t more) {
  const std::lock_guard lock(queries_mutex_);
  return queries_[id] += more;
}

}  // namespace gamechest
