#include "tablebase/probe/reader.hpp"

namespace gamechest {

Reader::Reader(Tablebase& tablebase) : tablebase_(tablebase), rules_(tablebase.rules()) { reset(); }

std::optional<Score> Reader::score(const Board& board) {
  if (count(board.occupied()) > kMostTablePieces) return std::nullopt;
  if (epoch_ != tablebase_.cache().epoch()) reset();
  const Score score = look_up(board);
  return score == kNoValue<Score> ? std::nullopt : std::optional(score);
}

void Reader::reset() {
  epoch_ = tablebase_.cache().epoch();
  subslices_.clear();
  missing_.clear();
}

void Reader::forget_missing() {
  for (KnownSubslice* known : missing_) known->has_file.reset();
  missing_.clear();
}

Score Reader::look_up(const Board& board) {
  if (!board.own || !board.other) return score_of<Score>(rules_.final_outcome(board), 0);
  const Address address = Address::of(rules_.index, board);
  KnownSubslice& known = subslice(address.subslice);
  const std::size_t entry = known.shape.entry(address.mover, address.opponent);
  GAMECHEST_CHECK(!known.whole || (*known.whole)[entry] != kNoValue<Score>);
  if (known.whole) return (*known.whole)[entry];
  if (!known.has_file) {
    known.has_file = tablebase_.folder().has_sound(SliceId::of(address.subslice), Control());
    if (!*known.has_file) missing_.push_back(&known);
  }
  if (!*known.has_file) return kNoValue<Score>;
  if (!address.subslice.is_stored() || rules_.jumpers(board)) return look_ahead(board);
  return from_page(known, address.subslice, entry);
}

Score Reader::look_ahead(const Board& board) {
  const Scoring scoring = rules_.scoring(count(board.own), count(board.other));
  BoardMoves moves;
  rules_.generate(board, moves);
  Score lowest = moves.empty() ? scoring.no_successor<Score>() : kNoValue<Score>;
  for (const BoardMove& move : moves) {
    const Score next = look_up(rules_.after(board, move));
    if (next == kNoValue<Score>) return next;
    lowest = std::min(lowest, next);
  }
  return scoring.backed_up(lowest);
}

Score Reader::from_page(KnownSubslice& known, SubsliceId id, std::size_t entry) {
  if (known.pages.empty()) known.pages.resize(pages_in(known.shape));
  const std::size_t number = entry / kEntriesInPage, within = entry % kEntriesInPage;
  SharedScores& page = known.pages[number];
  try {
    if (!page) page = tablebase_.page(id, number);
  } catch (const MissingTable&) {
    known.has_file = false;
    missing_.push_back(&known);
    return kNoValue<Score>;
  }
  return (*page)[within];
}

}  // namespace gamechest
