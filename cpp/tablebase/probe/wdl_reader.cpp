#include "tablebase/probe/wdl_reader.hpp"

#include "tablebase/format/packed_wdl.hpp"

namespace gamechest {

std::optional<Outcome> WdlReader::outcome(const Board& board, Outcome least, Outcome most) {
  if (count(board.occupied()) > kMostTablePieces) return std::nullopt;
  if (epoch_ != wdl_.cache().epoch()) reset();
  const int found = look_up(board, int(least), int(most));
  return found == kMissing ? std::nullopt : std::optional(Outcome(found));
}

void WdlReader::forget_missing() {
  for (Known* known : missing_) known->source = Source::kUnknown;
  missing_.clear();
}

void WdlReader::reset() {
  epoch_ = wdl_.cache().epoch();
  known_.clear();
  missing_.clear();
  tiles_.reset();
}

int WdlReader::look_up(const Board& board, int least, int most) {
  if (!board.own || !board.other) return int(rules_.final_outcome(board));
  return look_up(board, Address::of(rules_.index, board), least, most);
}

int WdlReader::look_up(const Board& board, const Address& address, int least, int most) {
  const SubsliceId id = address.subslice;
  Known& known = known_.find_or_make(id, [&] {
    return Known{PlaneShape(rules_.index, id), wdl_.cache().find<Planes>(wdl_.key(id)),
                 dtw_ ? wdl_.cache().find<Scores>(dtw_->key(id)) : nullptr};
  });
  if (known.planes) return int(known.planes->outcome(address.mover, address.opponent));
  if (known.scores) {
    const SubsliceShape shape(address.mover + 1, known.shape.rows);
    return int(outcome_of((*known.scores)[shape.entry(address.mover, address.opponent)]));
  }
  if (known.source == Source::kUnknown) {
    known.source = source_of(SliceId::of(id));
    known.pages.clear();
    if (known.source == Source::kNone) missing_.push_back(&known);
  }
  if (known.source == Source::kNone) return kMissing;
  if (!id.is_stored() || rules_.jumpers(board)) return look_ahead(board, address, least, most);
  try {
    return int(known.source == Source::kTiles ? from_tiles(known, address)
                                              : from_pages(known, address));
  } catch (const MissingTable&) {
    // A damaged WDL file leaves the DTW one to try.
    const bool has_other =
        known.source != Source::kDtwPages && dtw_ && dtw_->folder().has(SliceId::of(id));
    known.source = has_other ? Source::kDtwPages : Source::kNone;
    known.pages.clear();
    missing_.push_back(&known);
  }
  return look_up(board, address, least, most);
}

int WdlReader::look_ahead(const Board& board, const Address& address, int least, int most) {
  BoardMoves moves;
  rules_.generate(board, moves);
  if (moves.empty()) return int(rules_.final_outcome(board));
  int best = -1;
  // A move that offers a capture takes longer to look up and is seldom better, so those go last.
  MoveList<Board, 4 * kMostTablePieces> offers;
  const auto take_in = [&](const Board& next, bool is_step) {
    const int floor = -most, ceiling = -std::max(best, least);
    int found;
    if (is_step) {
      const Location moved = rules_.index.locate(opponents_of(next));
      const Address after{{address.subslice.opponents, moved.half}, address.opponent, moved.index};
      found = look_up(next, after, floor, ceiling);
    } else {
      found = look_up(next, floor, ceiling);
    }
    best = found == kMissing ? kMissing : std::max(best, -found);
    return best >= most;
  };
  for (const BoardMove& move : moves) {
    const Board next = rules_.after(board, move);
    if (!move.captured && rules_.jumpers(next)) {
      offers.push(next);
    } else if (take_in(next, !move.captured)) {
      return best;
    }
  }
  for (const Board& next : offers) {
    if (take_in(next, true)) break;
  }
  return best;
}

WdlReader::Source WdlReader::source_of(SliceId slice) {
  if (const int version = wdl_.folder().version_of(slice)) {
    return version == 1 ? Source::kWdlPages : Source::kTiles;
  }
  return dtw_ && dtw_->folder().has(slice) ? Source::kDtwPages : Source::kNone;
}

Outcome WdlReader::from_tiles(Known& known, const Address& address) {
  const auto [id, mover, opponent] = address;
  if (!tiles_) tiles_ = wdl_.tile_cache();
  const std::size_t number = tile_of(known.shape, mover, opponent);
  const std::uint64_t key = TileCache::key_of(id, number);
  if (const auto found = tiles_->outcome(key, mover, opponent)) return *found;

  if (known.pages.empty()) known.pages.resize(tile_pages_in(known.shape));
  auto& held = known.pages[1 + number / kTilesInPage];
  if (!held) held = wdl_.tile_page(id, 1 + number / kTilesInPage);
  const auto& page = static_cast<const TilePage&>(*held);
  if (page.only_symbol(number) < 3) return outcome_of_symbol(page.only_symbol(number));

  if (!known.pages[0]) {
    known.movers = wdl_.squares(id.movers, Control());
    known.opponents = wdl_.squares(id.opponents, Control());
    known.pages[0] = wdl_.tile_model(id);
  }
  const Tile tile = decode_tile({rules_.index.movement(), *known.movers, *known.opponents},
                                static_cast<const TileModel&>(*known.pages[0]), page.stream(number),
                                mover, opponent);
  tiles_->insert(key, tile);
  const auto [loses, not_wins] = tile.rows[opponent % kWordBits];
  return outcome_of_bits(loses >> mover % kWordBits, not_wins >> mover % kWordBits);
}

Outcome WdlReader::from_pages(Known& known, const Address& address) {
  const SubsliceId id = address.subslice;
  const SubsliceShape shape(rules_.index, id);
  if (known.pages.empty()) known.pages.resize(pages_in(shape));
  const std::size_t entry = shape.entry(address.mover, address.opponent);
  const std::size_t number = entry / kEntriesInPage;
  if (!known.pages[number]) {
    TableFolder& folder = known.source == Source::kDtwPages ? dtw_->folder() : wdl_.folder();
    const CacheKey key{&wdl_, id, number, CacheKey::kPackedWdl};
    known.pages[number] = wdl_.cache().find_or_make<Scores>(key, Control(), [&] {
      SharedScores block;
      folder.read(SliceId::of(id), [&](const SliceFile& file) {
        if (file.version() != 1) throw MissingTable("a table has changed since it was first read");
        block = decode_wdl(StoredPositions(rules_.index, id), number, file.page(id, number).wdl);
      });
      return block;
    });
  }
  return PackedWdl::read(static_cast<const Scores&>(*known.pages[number]),
                         entries_in_page(shape, number) / kStripWidth, entry % kEntriesInPage);
}

}  // namespace gamechest
