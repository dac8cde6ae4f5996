#include "tablebase/probe/reader.hpp"

namespace gamechest {

Reader::Reader(Tablebase* dtw, Tablebase* wdl)
    : dtw_(dtw),
      wdl_(wdl),
      rules_((dtw ? dtw : wdl)->rules()),
      most_pieces_(rules_.index.most_table_pieces()),
      cache_((dtw ? dtw : wdl)->cache()),
      drops_(cache_.drops()),
      arrivals_(cache_.arrivals()) {}

std::optional<Score> Reader::score(const AnyBoard& board) {
  if (!dtw_ || count(board.occupied()) > most_pieces_) return std::nullopt;
  catch_up();
  const int found = look_up<Metric::kDtw>(board, 0, 0);
  return found == kMissing ? std::nullopt : std::optional(Score(found));
}

std::optional<Outcome> Reader::outcome(const AnyBoard& board, Outcome least, Outcome most) {
  if (count(board.occupied()) > most_pieces_) return std::nullopt;
  catch_up();
  const int found = look_up<Metric::kWdl>(board, int(least), int(most));
  return found == kMissing ? std::nullopt : std::optional(Outcome(found));
}

void Reader::forget_missing() {
  for (Parts* parts : missing_) *parts = {};
  missing_.clear();
}

void Reader::reset() {
  drops_ = cache_.drops();
  known_.clear();
  missing_.clear();
  tiles_.reset();
}

void Reader::catch_up() {
  if (drops_ != cache_.drops()) reset();
  arrivals_ = cache_.arrivals();
}

void Reader::find_whole(Known& known, SubsliceId id) {
  known.arrivals = arrivals_;
  if (dtw_ && !known.whole.scores) known.whole.scores = cache_.find<Scores>(dtw_->key(id));
  if (wdl_ && !known.whole.planes) known.whole.planes = cache_.find<Planes>(wdl_->key(id));
}

template <Metric M>
int Reader::look_up(const AnyBoard& board, int least, int most) {
  if (board.own && board.other) {
    const Address address = Address::of(rules_.index, board);
    if (M == Metric::kWdl && tiles_ && address.subslice.is_stored())
      tiles_->prefetch_index(address);
    return look_up<M>(board, address, least, most);
  }
  return int(rules_.final_outcome(board)) * (M == Metric::kDtw ? kTop<Score> : 1);
}

template <Metric M>
int Reader::look_up(const AnyBoard& board, const Address& address, int least, int most) {
  const auto [id, mover, opponent] = address;
  Known& known = known_of(id);
  if (M == Metric::kWdl && known.whole.planes) {
    return int(known.whole.planes->outcome(mover, opponent));
  }
  if (known.whole.scores) {
    const Score score = known.whole.score(mover, opponent);
    return M == Metric::kDtw ? score : int(outcome_of(score));
  }
  Parts& parts = known.parts[int(M)];
  if (parts.source == Source::kUnknown) {
    parts = parts_of(SliceId::of(id), M);
    if (parts.source == Source::kNone) missing_.push_back(&parts);
  }
  if (parts.source == Source::kNone) return kMissing;
  if (!id.is_stored() || rules_.jumpers(board)) return look_ahead<M>(board, address, least, most);
  try {
    return parts.source == Source::kTiles ? int(from_tiles(known, address))
                                          : from_pages<M>(known, address);
  } catch (const MissingTable&) {
    // A damaged WDL file leaves the DTW one to try.
    const bool has_other =
        parts.source != Source::kDtwPages && dtw_ && dtw_->folder().has(SliceId::of(id));
    parts = {has_other ? Source::kDtwPages : Source::kNone};
    missing_.push_back(&parts);
  }
  return look_up<M>(board, address, least, most);
}

template <Metric M>
int Reader::look_ahead(const AnyBoard& board, const Address& address, int least, int most) {
  AnyMoves moves;
  rules_.generate(board, moves);
  if (moves.empty())
    return int(rules_.final_outcome(board)) * (M == Metric::kDtw ? kTop<Score> : 1);
  const bool are_steps = !moves[0].captured;
  const auto address_after = [&](const AnyBoard& next) -> Address {
    const Location moved = rules_.index.locate(rules_.movement().opponents_of(next));
    return {{address.subslice.opponents, moved.half}, address.opponent, moved.index};
  };
  int lowest = kMissing;
  // Tells whether the other moves can be left untried.
  const auto take_in = [&](const AnyBoard& next, const auto&... after) {
    const int found = look_up<M>(next, after..., -most, std::min(lowest, -least));
    lowest = found == kMissing ? found : std::min(lowest, found);
    return found == kMissing || (M == Metric::kWdl && lowest <= -most);
  };
  // A move that offers a capture takes longer to look up and is seldom better, so those go last.
  MoveList<std::uint8_t, 256> offers;
  // Only a win cuts this search short, and most positions have none. So all are fetched at once.
  const bool reads_all = M == Metric::kWdl && tiles_ && most == int(Outcome::kWin);
  MoveList<std::uint8_t, 256> quiet;
  Address addresses[256];
  bool is_settled = false;
  for (int at = 0; at < moves.size() && !is_settled; ++at) {
    const AnyBoard next = rules_.after(board, moves[at]);
    if (!are_steps) {
      is_settled = take_in(next);
    } else if (M == Metric::kWdl && rules_.jumpers(next)) {
      offers.push(std::uint8_t(at));
    } else if (reads_all) {
      quiet.push(std::uint8_t(at));
      tiles_->prefetch_index(addresses[at] = address_after(next));
      known_.prefetch(addresses[at].subslice);
    } else {
      is_settled = take_in(next, address_after(next));
    }
  }
  for (const int at : quiet) tiles_->prefetch_row(addresses[at]);
  for (int at = 0; at < quiet.size() && !is_settled; ++at)
    is_settled = take_in(rules_.after(board, moves[quiet[at]]), addresses[quiet[at]]);
  for (int at = 0; at < offers.size() && !is_settled; ++at) {
    const AnyBoard next = rules_.after(board, moves[offers[at]]);
    is_settled = take_in(next, address_after(next));
  }
  if (lowest == kMissing) return kMissing;
  return M == Metric::kWdl ? -lowest : rules_.scoring(address.subslice).backed_up(Score(lowest));
}

Reader::Parts Reader::parts_of(SliceId slice, Metric metric) {
  if (metric == Metric::kDtw) {
    return {dtw_->folder().has_sound(slice, Control()) ? Source::kDtwPages : Source::kNone};
  }
  if (const int version = wdl_ ? wdl_->folder().version_of(slice) : 0) {
    return {version == 1 ? Source::kWdlPages : Source::kTiles, {}, version};
  }
  return {dtw_ && dtw_->folder().has(slice) ? Source::kDtwPages : Source::kNone};
}

template <Metric M>
int Reader::from_pages(Known& known, const Address& address) {
  const auto [id, mover, opponent] = address;
  auto& [source, pages, version] = known.parts[int(M)];
  if (pages.empty()) pages.resize(pages_in(known.whole.shape));
  const std::size_t entry = known.whole.shape.entry(mover, opponent);
  const std::size_t number = entry / kEntriesInPage, within = entry % kEntriesInPage;
  ScoreCache::Entry& page = pages[number];
  if constexpr (M == Metric::kDtw) {
    if (!page) page = dtw_->score_page(id, number);
    return static_cast<const Scores&>(*page)[within];
  } else {
    if (!page) page = (source == Source::kDtwPages ? dtw_ : wdl_)->outcome_page(id, number);
    return int(outcome_in(static_cast<const OutcomePage&>(*page).row(within / kStripWidth), mover));
  }
}

Outcome Reader::from_tiles(Known& known, const Address& address) {
  const auto [id, mover, opponent] = address;
  if (!tiles_) tiles_ = wdl_->decoded_tiles();
  const std::uint64_t key = DecodedTiles::key_of(address);
  if (const auto found = tiles_->outcome(key, mover, opponent)) return *found;

  const std::size_t number = tile_of(known.shape, mover, opponent);
  auto& [source, pages, version] = known.parts[int(Metric::kWdl)];
  if (pages.empty()) pages.resize(tile_pages_in(known.shape));
  auto& held = pages[number / kTilesInPage];
  if (!held) held = wdl_->tile_page(id, number / kTilesInPage, version);
  const auto& page = static_cast<const TilePage&>(*held);
  if (page.only_symbol(number) < kMixed) return outcome_of_symbol(page.only_symbol(number));

  if (!known.sides.movers) known.sides = wdl_->sides(id);
  if (version == 2 && !known.model) known.model = wdl_->tile_model(id);
  const Tile tile =
      decode_tile(known.sides, page, version == 2 ? known.model.get() : nullptr, mover, opponent);
  wdl_->keep_tile(*tiles_, key, tile);
  return outcome_in(tile[opponent % kWordBits], mover);
}

}  // namespace gamechest
