#include "tablebase/format/page_codec.hpp"

#include <utility>

#include "tablebase/format/packed_wdl.hpp"

namespace gamechest {
namespace {

static_assert(std::endian::native == std::endian::little);

// Outcomes are 0 (loss), 1 (draw) and 2 (win) here. Each is foretold from its neighbours: the lanes
// to its left, where one mover's piece stands elsewhere, and the rows above, where an opponent's
// does.
class OutcomeModel {
 public:
  // False if every stored lane has the `usual` outcome. A reader's `outcomes` are then left alone.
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
    differs ? code_lanes(coder, row, outcomes) : pass_over(row.stored);
    return differs;
  }

  unsigned usual() const { return usual_; }

 private:
  template <class Coder>
  void code_lanes(Coder& shared_coder, StoredRow row, std::uint8_t (&outcomes)[kStripWidth]) {
    // A local can stay in registers, though the bytes written here might alias anything.
    Coder coder = std::move(shared_coder);
    unsigned left = usual_ * 5, above_left = usual_, tallies = 0;
    for (StripMask rest = row.stored; rest; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const unsigned threatened = row.threatened >> lane & 1;
      const unsigned above = above_[lane] & 15;
      const unsigned context = ((above * 16 + (left & 15)) * 4 + above_left) * 2 + threatened;
      const unsigned guess = left & 3;
      unsigned outcome = guess;
      if (coder.code(is_new_[context], outcomes[lane] != guess)) {
        const unsigned first = guess == 1 ? 0 : 1;
        outcome =
            coder.code(is_first_[context], outcomes[lane] == first) ? first : 3 - first - guess;
      }
      left = left << 2 | outcome;
      above_left = above & 3;
      tallies += 1 << 8 * outcome;
      above_[lane] = std::uint8_t(above << 2 | outcome);
      outcomes[lane] = std::uint8_t(outcome);
    }
    const unsigned tally[] = {tallies & 255, tallies >> 8 & 255, tallies >> 16};
    usual_ = unsigned(std::ranges::max_element(tally) - tally);
    shared_coder = std::move(coder);
  }

  // Notes the usual outcome in each of the lanes, eight to a word.
  void pass_over(StripMask stored) {
    constexpr std::uint64_t kOnes = 0x0101010101010101;
    for (std::size_t lane = 0; lane < kStripWidth; lane += 8) {
      const std::uint64_t bit_in_each_byte = (stored >> lane & 255) * kOnes & 0x8040201008040201;
      const std::uint64_t chosen = ((bit_in_each_byte + 127 * kOnes) >> 7 & kOnes) * 255;
      std::uint64_t word;
      std::memcpy(&word, above_ + lane, 8);
      word ^= (word ^ ((word & 3 * kOnes) << 2 | usual_ * kOnes)) & chosen;
      std::memcpy(above_ + lane, &word, 8);
    }
  }

  unsigned usual_ = 1;
  unsigned rows_differed_ = 0;
  std::uint8_t above_[kStripWidth] = {};
  BitModel row_differs_[8][2];
  BitModel is_new_[2048];
  BitModel is_first_[2048];
};

// A distance is coded as its difference from the last ones of the same outcome, left and above.
class DistanceModel {
 public:
  template <class Coder>
  int code(Coder& coder, bool win, int lane, int moves) {
    History& history = histories_[win];
    const int guess = (history.left + history.above[lane] + 1) / 2;
    const int error = moves - guess;
    const int shift = std::bit_width(history.spread >> 5);
    const unsigned folded = coder.code(shift, unsigned(error * 2 ^ error >> 31));
    history.spread += folded - (history.spread >> 4);
    moves = std::clamp(guess + (int(folded >> 1) ^ -int(folded & 1)), 0, kMostMoves);
    return history.left = history.above[lane] = moves;
  }

 private:
  struct History {
    int left = 0;
    int above[kStripWidth] = {};
    unsigned spread = 0;  // 16 times the recent mean of the coded numbers.
  };

  History histories_[2];
};

// The multiplication gathers the lowest bit of eight bytes into the top one.
StripMask lanes_with_bit(const std::uint8_t (&bytes)[kStripWidth], int bit) {
  StripMask lanes = 0;
  for (std::size_t lane = 0; lane < kStripWidth; lane += 8) {
    std::uint64_t word;
    std::memcpy(&word, bytes + lane, 8);
    lanes |= (word >> bit & 0x0101010101010101) * 0x0102040810204080 >> 56 << lane;
  }
  return lanes;
}

auto rows_of_page(const StoredPositions& lanes, std::size_t page) {
  const std::size_t first = page * kRowsInPage;
  return lanes.rows(first, std::min(first + kRowsInPage, lanes.shape().rows()));
}

// Reads `scores` if they are const, and writes them otherwise.
template <class T>
void code_page(const StoredPositions& lanes, std::size_t page, const Scoring& scoring,
               auto& outcome_coder, auto& distance_coder, T* scores) {
  using Value = std::remove_const_t<T>;
  constexpr bool kEncoding = std::is_const_v<T>;
  OutcomeModel outcome_model;
  DistanceModel distance_model;
  const bool has_distance[3] = {!scoring.flat_losses, false, !scoring.flat_wins};
  for (const StoredRow row : rows_of_page(lanes, page)) {
    T* const row_scores = std::exchange(scores, scores + kStripWidth);
    if (!row.stored) continue;
    std::uint8_t outcomes[kStripWidth] = {};
    if constexpr (kEncoding) {
      for (std::size_t lane = 0; lane < kStripWidth; ++lane) {
        outcomes[lane] = std::uint8_t(int(outcome_of(row_scores[lane])) + 1);
      }
    }
    if (!outcome_model.code_row(outcome_coder, row, outcomes)) {
      std::ranges::fill(outcomes, outcome_model.usual());
    }
    for (StripMask rest = row.stored; rest; rest &= rest - 1) {
      const int lane = std::countr_zero(rest), outcome = outcomes[lane];
      int moves = kEncoding ? moves_of<Value>(row_scores[lane]) : 0;
      if (has_distance[outcome])
        moves = distance_model.code(distance_coder, outcome == 2, lane, moves);
      if constexpr (!kEncoding) {
        row_scores[lane] = score_of<Value>(Outcome(outcome - 1), std::min(moves, kTop<Value> - 2));
      }
    }
  }
}

}  // namespace

PageStreams<Bytes> encode_page(const StoredPositions& lanes, std::size_t page,
                               const Scoring& scoring, const Scores& subslice) {
  ArithmeticWriter outcomes;
  RiceWriter distances;
  subslice.visit([&](const auto* scores) {
    code_page(lanes, page, scoring, outcomes, distances, scores + page * kEntriesInPage);
  });
  return {outcomes.finish(), distances.finish()};
}

void decode_page(const StoredPositions& lanes, std::size_t page, const Scoring& scoring,
                 PageStreams<ByteView> streams, Scores& scores, std::size_t first_entry) {
  ArithmeticReader outcomes(streams.outcomes);
  RiceReader distances(streams.distances);
  scores.visit(
      [&](auto* all) { code_page(lanes, page, scoring, outcomes, distances, all + first_entry); });
}

SharedScores decode_wdl(const StoredPositions& lanes, std::size_t page, ByteView stream) {
  ArithmeticReader reader(stream);
  OutcomeModel model;
  const auto rows = rows_of_page(lanes, page);
  PackedWdl packed(rows.size());
  std::uint8_t outcomes[kStripWidth] = {};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!rows[row].stored) continue;
    if (!model.code_row(reader, rows[row], outcomes)) {
      packed.set(row, Outcome(int(model.usual()) - 1));
      continue;
    }
    const StripMask wins = lanes_with_bit(outcomes, 1);
    packed.set(row, {wins, ~(wins | lanes_with_bit(outcomes, 0))});
  }
  return packed.block();
}

}  // namespace gamechest
