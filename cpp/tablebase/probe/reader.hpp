// Looks up single positions in DTW tables, decoding no more than the pages that they need.
#pragma once

#include <optional>
#include <vector>

#include "tablebase/build/tablebase.hpp"
#include "tablebase/probe/known_subslices.hpp"

namespace gamechest {

// For one thread at a time. It holds on to the subslices that it has seen, and so takes no locks.
class Reader {
 public:
  struct KnownSubslice {
    SubsliceShape shape;
    SharedScores whole;
    std::optional<bool> has_file;
    std::vector<SharedScores> pages;
  };

  explicit Reader(Tablebase& tablebase);

  // Nothing if a table that the answer needs is missing.
  std::optional<Score> score(const Board& board);

  // Valid until the next `score` or `reset`.
  KnownSubslice& subslice(SubsliceId id) {
    return subslices_.find_or_make(id, [&] {
      return KnownSubslice{
          {rules_.index, id}, tablebase_.cache().find<Scores>(tablebase_.key(id)), {}, {}};
    });
  }

  // Makes the next look-up try again the files that were missing.
  void forget_missing();

  // Releases every table that it holds.
  void reset();

 private:
  Score look_up(const Board& board);
  Score look_ahead(const Board& board);
  Score from_page(KnownSubslice& known, SubsliceId id, std::size_t entry);

  Tablebase& tablebase_;
  const TableRules& rules_;
  std::uint64_t epoch_ = 0;
  KnownSubslices<KnownSubslice> subslices_;
  std::vector<KnownSubslice*> missing_;
};

}  // namespace gamechest
