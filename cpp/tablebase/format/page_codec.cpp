#include "tablebase/format/page_codec.hpp"

#include <cstring>
#include <utility>

namespace gamechest {
namespace {

static_assert(std::endian::native == std::endian::little);

struct StoredRow {
  StripMask stored, threatened;
};

// Codes wins, draws and losses, as 2, 1 and 0. The context for each is its neighbours: the columns
// to its left, where one of the mover's pieces stands elsewhere, and the rows above, where one of
// the opponent's does. A row whose outcomes all equal the commonest of the last coded row takes one
// bit.
class WdlModel {
 public:
  // False if every stored column has the `usual` outcome. A reader's `outcomes` are then left
  // alone.
  template <class Coder>
  bool code_row(Coder& coder, StoredRow row, std::uint8_t (&outcomes)[kStripWidth]) {
    bool differs = false;
    if constexpr (std::is_same_v<Coder, ArithmeticWriter>) {
      for (StripMask rest = row.stored; rest; rest &= rest - 1) {
        differs |= outcomes[std::countr_zero(rest)] != usual_;
      }
    }
    differs =
        coder.code(row_differs_[rows_differed_ & 7][(row.stored & row.threatened) != 0], differs);
    rows_differed_ = rows_differed_ << 1 | differs;
    differs ? code_columns(coder, row, outcomes) : pass_over(row.stored);
    return differs;
  }

  unsigned usual() const { return usual_; }

 private:
  template <class Coder>
  void code_columns(Coder& shared_coder, StoredRow row, std::uint8_t (&outcomes)[kStripWidth]) {
    // The byte stores below could alias `shared_coder`. A local copy can stay in registers.
    Coder coder = std::move(shared_coder);
    unsigned left = usual_ * 5, above_left = usual_, tallies = 0;
    for (StripMask rest = row.stored; rest; rest &= rest - 1) {
      const int column = std::countr_zero(rest);
      const unsigned threatened = row.threatened >> column & 1;
      const unsigned above = above_[column] & 15;
      const unsigned context = ((above * 16 + (left & 15)) * 4 + above_left) * 2 + threatened;
      const unsigned guess = left & 3;
      unsigned outcome = guess;
      if (coder.code(is_new_[context], outcomes[column] != guess)) {
        const unsigned first = guess == 1 ? 0 : 1;
        outcome =
            coder.code(is_first_[context], outcomes[column] == first) ? first : 3 - first - guess;
      }
      left = left << 2 | outcome;
      above_left = above & 3;
      tallies += 1 << 8 * outcome;
      above_[column] = std::uint8_t(above << 2 | outcome);
      outcomes[column] = std::uint8_t(outcome);
    }
    const unsigned tally[] = {tallies & 255, tallies >> 8 & 255, tallies >> 16};
    usual_ = unsigned(std::ranges::max_element(tally) - tally);
    shared_coder = std::move(coder);
  }

  // Records the usual outcome in `above_` for each stored column, eight columns at a time.
  void pass_over(StripMask stored) {
    constexpr std::uint64_t kOnes = 0x0101010101010101;
    for (std::size_t column = 0; column < kStripWidth; column += 8) {
      const std::uint64_t bit_in_each_byte = (stored >> column & 255) * kOnes & 0x8040201008040201;
      const std::uint64_t chosen = ((bit_in_each_byte + 127 * kOnes) >> 7 & kOnes) * 255;
      std::uint64_t word;
      std::memcpy(&word, above_ + column, 8);
      word ^= (word ^ ((word & 3 * kOnes) << 2 | usual_ * kOnes)) & chosen;
      std::memcpy(above_ + column, &word, 8);
    }
  }

  unsigned usual_ = 1;
  unsigned rows_differed_ = 0;
  std::uint8_t above_[kStripWidth] = {};
  BitModel row_differs_[8][2];
  BitModel is_new_[2048];
  BitModel is_first_[2048];
};

// Codes a DTW as its difference from the mean of the last ones with the same outcome, to the left
// and above.
class DtwModel {
 public:
  template <class Coder>
  int code(Coder& coder, bool win, int column, int moves) {
    History& history = histories_[win];
    const int guess = (history.left + history.above[column] + 1) / 2;
    const int error = moves - guess;
    const int shift = std::bit_width(history.spread >> 5);
    const unsigned folded = coder.code(shift, unsigned(error * 2 ^ error >> 31));
    history.spread += folded - (history.spread >> 4);
    moves = std::clamp(guess + (int(folded >> 1) ^ -int(folded & 1)), 0, kMostMoves);
    return history.left = history.above[column] = moves;
  }

 private:
  struct History {
    int left = 0;
    int above[kStripWidth] = {};
    unsigned spread = 0;  // 16 times the recent mean of the coded numbers.
  };

  History histories_[2];
};

// The columns whose byte has that bit set. The multiplication gathers the lowest bits of eight
// bytes into the top byte.
StripMask columns_with_bit(const std::uint8_t (&bytes)[kStripWidth], int bit) {
  StripMask columns = 0;
  for (std::size_t column = 0; column < kStripWidth; column += 8) {
    std::uint64_t word;
    std::memcpy(&word, bytes + column, 8);
    columns |= (word >> bit & 0x0101010101010101) * 0x0102040810204080 >> 56 << column;
  }
  return columns;
}

std::vector<StoredRow> rows_of_page(const StoredSides& sides, std::size_t page) {
  const SubsliceShape shape = sides.shape();
  const std::size_t size = entries_in_page(shape, page) / kStripWidth, height = shape.rows_in_strip;
  std::vector<Word> stored(size), threatened(size);
  for (std::size_t at = 0; at < size;) {
    const std::size_t row = page * kRowsInPage + at, top = row % height;
    sides.find(row / height, 1, top, size - at, &stored[at], &threatened[at]);
    at += height - top;
  }
  std::vector<StoredRow> rows(size);
  for (std::size_t at = 0; at < size; ++at) rows[at] = {stored[at], threatened[at]};
  return rows;
}

// Reads `scores` if they are const, and writes them otherwise.
template <class T>
void code_page(const StoredSides& sides, std::size_t page, const Scoring& scoring, auto& wdl_coder,
               auto& dtw_coder, T* scores) {
  using Value = std::remove_const_t<T>;
  constexpr bool kEncoding = std::is_const_v<T>;
  WdlModel wdl_model;
  DtwModel dtw_model;
  const bool has_dtw[3] = {!scoring.flat_losses, false, !scoring.flat_wins};
  for (const StoredRow row : rows_of_page(sides, page)) {
    T* const row_scores = std::exchange(scores, scores + kStripWidth);
    if (!row.stored) continue;
    std::uint8_t outcomes[kStripWidth] = {};
    if constexpr (kEncoding) {
      for (std::size_t column = 0; column < kStripWidth; ++column) {
        outcomes[column] = std::uint8_t(int(outcome_of(row_scores[column])) + 1);
      }
    }
    if (!wdl_model.code_row(wdl_coder, row, outcomes)) {
      std::ranges::fill(outcomes, wdl_model.usual());
    }
    for (StripMask rest = row.stored; rest; rest &= rest - 1) {
      const int column = std::countr_zero(rest), outcome = outcomes[column];
      GAMECHEST_CHECK(!kEncoding || row_scores[column] != kNoValue<Value>);
      int moves = kEncoding ? moves_of<Value>(row_scores[column]) : 0;
      if (has_dtw[outcome]) moves = dtw_model.code(dtw_coder, outcome == 2, column, moves);
      if constexpr (!kEncoding) {
        row_scores[column] =
            score_of<Value>(Outcome(outcome - 1), std::min(moves, kTop<Value> - 2));
      }
    }
  }
}

}  // namespace

PageStreams encode_page(const StoredSides& sides, std::size_t page, const Scoring& scoring,
                        const Scores& subslice) {
  ArithmeticWriter wdl;
  RiceWriter dtw;
  subslice.visit([&](const auto* scores) {
    code_page(sides, page, scoring, wdl, dtw, scores + page * kEntriesInPage);
  });
  return {wdl.finish(), dtw.finish()};
}

void decode_page(const StoredSides& sides, std::size_t page, const Scoring& scoring,
                 const PageStreams& streams, Scores& scores, std::size_t first_entry) {
  ArithmeticReader wdl(streams.wdl);
  RiceReader dtw(streams.dtw);
  scores.visit([&](auto* all) { code_page(sides, page, scoring, wdl, dtw, all + first_entry); });
}

OutcomePage::OutcomePage(const StoredSides& sides, std::size_t page, ByteView stream)
    : patterns_{{~Word{0}, ~Word{0}}, {0, ~Word{0}}, {0, 0}} {
  ArithmeticReader reader(stream);
  WdlModel model;
  const auto rows = rows_of_page(sides, page);
  numbers_.resize(rows.size());
  std::uint8_t outcomes[kStripWidth] = {};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!rows[row].stored) continue;
    const bool differs = model.code_row(reader, rows[row], outcomes);
    numbers_[row] = std::uint16_t(differs ? patterns_.size() : model.usual());
    if (!differs) continue;
    const Word not_wins = ~columns_with_bit(outcomes, 1);
    patterns_.push_back({not_wins & ~columns_with_bit(outcomes, 0), not_wins});
  }
  patterns_.shrink_to_fit();
}

void decode_outcome_pages(const StoredSides& sides, std::vector<Bytes> pages, Planes& planes,
                          const Control& control) {
  const std::size_t height = planes.shape().rows;
  for (std::size_t page = 0, row = 0; page < pages.size(); ++page) {
    control.throw_if_stopped();
    const OutcomePage outcomes(sides, page, pages[page]);
    for (const auto [stored, threatened] : rows_of_page(sides, page)) {
      const std::size_t place = planes.shape().place(row / height, row % height);
      const RowBits& bits = outcomes.row(row++ % kRowsInPage);
      for (const Plane plane : kPlanes) planes.strip(plane)[place] |= stored & bits[plane];
    }
  }
}

}  // namespace gamechest
