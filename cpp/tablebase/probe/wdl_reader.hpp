// Looks up outcomes, in whichever kind of table holds them.
#pragma once

#include "tablebase/build/wdl_tablebase.hpp"
#include "tablebase/probe/known_subslices.hpp"

namespace gamechest {

// For one thread at a time. It holds on to what it has read, and so seldom takes a lock.
class WdlReader {
 public:
  // `dtw` may be null.
  WdlReader(WdlTablebase& wdl, Tablebase* dtw) : wdl_(wdl), dtw_(dtw), rules_(wdl.rules()) {}

  // Nothing if a table that the answer needs is missing. An outcome that is not between `least` and
  // `most` may be given as any that is as far out as they are, which saves looking at some moves.
  std::optional<Outcome> outcome(const Board& board, Outcome least = Outcome::kLoss,
                                 Outcome most = Outcome::kWin);

  // Makes the next look-up try again the files that were missing.
  void forget_missing();

  // Releases every table that it holds.
  void reset();

 private:
  enum class Source { kUnknown, kNone, kTiles, kWdlPages, kDtwPages };

  struct Known {
    PlaneShape shape;
    SharedPlanes planes;
    SharedScores scores;
    Source source = Source::kUnknown;
    std::vector<std::shared_ptr<const Cached>> pages = {};  // Of tiles, the first is the model.
    std::shared_ptr<const HalfSquares> movers = {}, opponents = {};
  };

  // An outcome as a number, or this.
  static constexpr int kMissing = 2;

  int look_up(const Board& board, int least, int most);
  int look_up(const Board& board, const Address& address, int least, int most);
  int look_ahead(const Board& board, const Address& address, int least, int most);
  Source source_of(SliceId slice);
  Outcome from_tiles(Known& known, const Address& address);
  Outcome from_pages(Known& known, const Address& address);

  WdlTablebase& wdl_;
  Tablebase* const dtw_;
  const TableRules& rules_;
  std::uint64_t epoch_ = 0;
  KnownSubslices<Known> known_;
  std::vector<Known*> missing_;
  std::shared_ptr<TileCache> tiles_;
};

}  // namespace gamechest
