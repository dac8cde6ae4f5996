// A search often proves a position whose table is not built, and that table may take far longer
// than the whole proof. So a certificate goes on through such positions, although it could stop
// there, and a verifier that lacks the table follows it.
#pragma once

#include <map>

#include "proof/certificate/code.hpp"
#include "tablebase/table_store.hpp"

namespace gamechest {

// For one thread.
class TableGaps {
 public:
  // Tables of so few pieces are quick to build.
  static constexpr int kMostPiecesAssumed = 6;

  explicit TableGaps(TableStore& store) : store_(store), prober_(store.tables().prober()) {}

  bool contains(const certificate::Code& code) {
    const auto board = code.as<Board>();
    if (count(board.occupied()) <= kMostPiecesAssumed || !board.own || !board.other) return false;
    const auto [known, is_new] = is_missing_.try_emplace(store_.slice_of(board));
    if (is_new) known->second = !prober_->outcome(board);
    return known->second;
  }

 private:
  TableStore& store_;
  const std::unique_ptr<Prober> prober_;
  std::map<SliceId, bool> is_missing_;
};

}  // namespace gamechest
