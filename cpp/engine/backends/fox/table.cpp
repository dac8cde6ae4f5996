#include "engine/backends/fox/table.hpp"

#include <algorithm>

namespace gamechest {
namespace {

constexpr int kPlacings = 32 * 31 * 30 * 29 / 24;
constexpr std::uint8_t kFoxIsCornered = 0, kFoxHasWon = 255, kMiddle = 128;

using SquareBytes = std::array<std::uint8_t, 32>;

// Counts the placings that are smaller as numbers. A goose's move always gives a larger one.
int rank_of(std::uint32_t numbered_geese) {
  std::array<int, 4> bits;
  for (int& bit : bits) {
    bit = lowest_bit(numbered_geese);
    numbered_geese &= numbered_geese - 1;
  }
  const auto [a, b, c, d] = bits;
  return a + b * (b - 1) / 2 + c * (c - 1) * (c - 2) / 6 + d * (d - 1) * (d - 2) * (d - 3) / 24;
}

// 255 at each square of the set, and 0 elsewhere.
constexpr SquareBytes as_bytes(Bitboard set) {
  SquareBytes bytes{};
  for (; set; set &= set - 1) bytes[lowest_bit(set)] = 255;
  return bytes;
}

// The score of a position whose best move leads to `best`, unless that is the mark of no move.
constexpr std::uint8_t one_ply_earlier(std::uint8_t best, std::uint8_t no_move) {
  return best == no_move ? best : best < kMiddle ? best + 1 : best - 1;
}

}  // namespace

FoxTable::FoxTable() : entries_(new Entry[kPlacings]) {
  for (int d = 31; d >= 0; --d) {
    for (int c = d - 1; c >= 0; --c) {
      for (int b = c - 1; b >= 0; --b) {
        for (int a = b - 1; a >= 0; --a) settle(1u << a | 1u << b | 1u << c | 1u << d);
      }
    }
  }
}

void FoxTable::settle(std::uint32_t numbered_geese) {
  static constexpr SquareBytes kThrough = as_bytes(FoxAndGeese::kTopRow);
  const Bitboard geese = from_numbered(numbered_geese);

  // Where the fox stands in a goose's way, the next placing holds kFoxHasWon, which is no choice.
  Scores geese_turn;
  geese_turn.fill(kFoxHasWon);
  FoxAndGeese::Moves moves;
  FoxAndGeese::generate(Board{geese, 0, 0, kBlack}, moves);
  for (const BoardMove& move : moves) {
    const Scores& next = entries_[rank_of(to_numbered(geese ^ move.from ^ move.to))][kWhite];
    for (int fox = 0; fox < 32; ++fox) geese_turn[fox] = std::min(geese_turn[fox], next[fox]);
  }
  for (int fox = 0; fox < 32; ++fox) {
    geese_turn[fox] = one_ply_earlier(geese_turn[fox], kFoxHasWon) | kThrough[fox];
  }
  for (Bitboard rest = geese; rest; rest &= rest - 1) geese_turn[lowest_bit(rest)] = kFoxIsCornered;

  // A step is a rotation of the squares, so it is a window on two copies of the scores.
  std::array<std::uint8_t, 64> twice;
  std::ranges::copy(geese_turn, std::ranges::copy(geese_turn, twice.begin()).out);
  Scores fox_turn{};
  for_each_direction([&]<Direction D> {
    static constexpr SquareBytes kOnBoard = as_bytes(kCanStep<D>);
    for (int fox = 0; fox < 32; ++fox) {
      fox_turn[fox] =
          std::max<std::uint8_t>(fox_turn[fox], twice[fox + kRotation[D]] & kOnBoard[fox]);
    }
  });
  for (int fox = 0; fox < 32; ++fox) {
    fox_turn[fox] = one_ply_earlier(fox_turn[fox], kFoxIsCornered) | kThrough[fox];
  }
  for (Bitboard rest = geese; rest; rest &= rest - 1) fox_turn[lowest_bit(rest)] = kFoxHasWon;

  entries_[rank_of(numbered_geese)] = {geese_turn, fox_turn};
}

TableValue FoxTable::value(const Board& board) const {
  const Entry& entry = entries_[rank_of(to_numbered(board.black()))];
  const int score = entry[board.turn][lowest_bit(board.white())];
  const Colour winner = score < kMiddle ? kBlack : kWhite;
  return {winner == board.turn ? Outcome::kWin : Outcome::kLoss,
          std::min(score, kFoxHasWon - score)};
}

}  // namespace gamechest
