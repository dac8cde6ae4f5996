// Looks up single positions, decoding no more than the pages that they need.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "tablebase/generate/tablebase.hpp"

namespace gamechest {

// Where a position's score is kept. Both sides must have pieces.
struct Address {
  SubsliceId subslice;
  std::uint32_t mover;
  std::uint32_t opponent;

  static Address of(const PlacementIndex& index, const Board& board) {
    const Location mover = index.locate(movers_of(board)),
                   opponent = index.locate(opponents_of(board));
    return {{mover.half, opponent.half}, mover.index, opponent.index};
  }
};

// For one thread at a time. It holds on to the subslices that it has seen, and so takes no locks.
class Reader {
 public:
  struct KnownSubslice {
    SubsliceShape shape;
    SharedScores whole;
    std::optional<bool> has_file;
    std::vector<SharedScores> pages;
  };

  // With `kOutcome` only the sign of a score holds, and far less is decoded and kept.
  enum class Need { kScore, kOutcome };

  explicit Reader(Tablebase& tablebase, Need need = Need::kScore);

  // Nothing if a table that the answer needs is missing.
  std::optional<Score> score(const Board& board);

  // Valid until the next `score` or `reset`.
  KnownSubslice& subslice(SubsliceId id) {
    const Slot& slot = slot_for(id.key());
    return slot.subslice ? *slot.subslice : remember(id);
  }

  // Makes the next look-up try again the files that were missing.
  void forget_missing();

  // Releases every table that it holds.
  void reset();

 private:
  struct Slot {
    std::uint64_t key = 0;
    KnownSubslice* subslice = nullptr;
  };

  Slot& slot_for(std::uint64_t key) {
    for (std::size_t at = key * 0x9E3779B97F4A7C15 >> 40;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.key == key || !slot.subslice) return slot;
    }
  }

  KnownSubslice& remember(SubsliceId id);
  Score look_up(const Board& board);
  Score look_ahead(const Board& board);
  Score from_page(KnownSubslice& known, SubsliceId id, std::size_t entry);

  Tablebase& tablebase_;
  const TableRules& rules_;
  const Need need_;
  std::uint64_t epoch_ = 0;
  std::vector<Slot> slots_;  // A hash table, kept sparse.
  std::deque<KnownSubslice> subslices_;
  std::vector<KnownSubslice*> missing_;
};

}  // namespace gamechest
