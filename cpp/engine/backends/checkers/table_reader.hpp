// The endgame tables, as one thread of a search reads them.
#pragma once

#include "engine/backends/proof_notes.hpp"
#include "tablebase/probe/prober.hpp"

namespace gamechest::search {

// The tables up to some number of pieces. Each copy has a prober of its own.
class TableReader {
 public:
  TableReader(ProberSource* source, int most_pieces, ProofNotes* notes = nullptr)
      : source_(source),
        allowed_pieces_(most_pieces),
        notes_(notes),
        prober_(source ? source->prober() : nullptr),
        pieces_(source ? std::min(most_pieces, prober_->max_pieces()) : 0) {}
  TableReader(const TableReader& other)
      : TableReader(other.source_, other.allowed_pieces_, other.notes_) {}

  bool may_hold(const Board& board) const { return count(board.occupied()) <= pieces_; }
  Prober& prober() const { return *prober_; }

  // As `Prober::outcome`.
  std::optional<Outcome> outcome(const Board& board, Outcome least = Outcome::kLoss,
                                 Outcome most = Outcome::kWin) const {
    if (count(board.occupied()) > allowed_pieces_ || !board.own) return std::nullopt;
    const auto found = may_hold(board) ? prober_->outcome(board, least, most) : std::nullopt;
    if (!found && notes_ && ++misses_ % ProofNotes::kMissesToASample == 0) notes_->add_miss(board);
    return found;
  }

  // What a demanded proof has shown so far of a position that the tables lack.
  Bounds noted_bounds(const Board& board) const {
    return notes_ ? notes_->bounds(board) : Bounds{};
  }

 private:
  ProberSource* source_;
  int allowed_pieces_;
  ProofNotes* notes_;
  std::unique_ptr<Prober> prober_;
  int pieces_;
  mutable unsigned misses_ = 0;
};

}  // namespace gamechest::search
