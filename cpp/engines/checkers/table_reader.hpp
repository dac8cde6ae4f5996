// The endgame tables, as one thread of a search reads them.
#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "tablebase/probe/prober.hpp"

namespace gamechest::search {

// A sample of the positions that a search looked for in tables that are not built.
class MissLog {
 public:
  static constexpr unsigned kMissesToASample = 61;

  void add(const Board& board) {
    const std::lock_guard lock(mutex_);
    if (boards_.size() < kMostKept) return boards_.push_back(board);
    boards_[overwritten_++ % kMostKept] = board;
  }

  std::vector<Board> take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(boards_, {});
  }

 private:
  static constexpr std::size_t kMostKept = 1 << 16;

  std::mutex mutex_;
  std::vector<Board> boards_;
  std::size_t overwritten_ = 0;
};

// The tables up to some number of pieces. Each copy has a prober of its own.
class TableReader {
 public:
  TableReader(ProberSource* source, int most_pieces, MissLog* log = nullptr)
      : source_(source),
        allowed_pieces_(most_pieces),
        log_(log),
        prober_(source ? source->prober() : nullptr),
        pieces_(source ? std::min(most_pieces, prober_->max_pieces()) : 0) {}
  TableReader(const TableReader& other)
      : TableReader(other.source_, other.allowed_pieces_, other.log_) {}

  bool may_hold(const Board& board) const { return count(board.occupied()) <= pieces_; }
  Prober& prober() const { return *prober_; }

  // As `Prober::outcome`.
  std::optional<Outcome> outcome(const Board& board, Outcome least = Outcome::kLoss,
                                 Outcome most = Outcome::kWin) const {
    if (count(board.occupied()) > allowed_pieces_ || !board.own) return std::nullopt;
    const auto found = may_hold(board) ? prober_->outcome(board, least, most) : std::nullopt;
    if (!found && log_ && ++misses_ % MissLog::kMissesToASample == 0) log_->add(board);
    return found;
  }

 private:
  ProberSource* source_;
  int allowed_pieces_;
  MissLog* log_;
  std::unique_ptr<Prober> prober_;
  int pieces_;
  mutable unsigned misses_ = 0;
};

}  // namespace gamechest::search
