// The three kinds of checkers, as the proof search sees them.
#pragma once

#include "engines/board_traits.hpp"
#include "engines/checkers/evaluation.hpp"
#include "tablebase/probe/prober.hpp"

namespace gamechest::search {

// The tables up to some number of pieces. Each copy has a prober of its own.
class TableReader {
 public:
  TableReader(ProberSource* source, int most_pieces)
      : source_(source),
        allowed_pieces_(most_pieces),
        prober_(source ? source->prober() : nullptr),
        pieces_(source ? std::min(most_pieces, prober_->max_pieces()) : 0) {}
  TableReader(const TableReader& other) : TableReader(other.source_, other.allowed_pieces_) {}

  bool may_hold(const Board& board) const { return count(board.occupied()) <= pieces_; }
  Prober& prober() const { return *prober_; }

 private:
  ProberSource* source_;
  int allowed_pieces_;
  std::unique_ptr<Prober> prober_;
  int pieces_;
};

template <class V>
struct CheckersTraits : BoardTraits<Checkers<V>> {
  using Rules = Checkers<V>;

  explicit CheckersTraits(TableReader reader) : tables(reader) {}

  TableReader tables;

  static int evaluate(const Board& board) { return CheckersEvaluation<V>::of(board); }

  // A side with no pieces is worth a closer look too.
  static bool is_quiet(const Board& board) { return board.own && !Rules::jumpers(board); }

  Bounds bounds(const Board& board) const {
    if (!tables.may_hold(board) || !board.own) return {};
    const auto outcome = tables.prober().outcome(board);
    return outcome ? Bounds{*outcome, *outcome} : Bounds{};
  }

  std::optional<int> table_distance(const Board& board) const {
    if (V::kSideAheadWins || !tables.may_hold(board)) return std::nullopt;
    const auto value = tables.prober().value(board);
    return value && value->plies >= 0 ? std::optional(value->plies) : std::nullopt;
  }

  static bool is_reversible(const Board& board, const BoardMove& move) {
    return Rules::is_reversible(board, move);
  }

  static int priority(const Board& board, const BoardMove& move) {
    if (!move.captured) return 0;
    return 2048 * (count(move.captured) + count(move.captured & board.kings));
  }

  static bool has_long_wins(const Board& board) { return count(board.occupied()) <= 10; }

  // On a full board a look-up near the leaves seldom pays for its wait.
  static int table_depth(const Board& board) {
    return has_long_wins(board) ? 1 : count(board.occupied()) <= 12 ? 2 : 3;
  }

  static int draw_effort(const Board& board) { return count(board.occupied()) <= 12 ? 50 : 5; }
};

}  // namespace gamechest::search
