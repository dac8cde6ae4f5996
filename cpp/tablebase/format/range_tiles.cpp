#include "tablebase/format/range_tiles.hpp"

namespace gamechest {
namespace {

constexpr int kOddsBits = 15;

// It takes zeros once its bytes run out, so damage can't make it overrun.
class RangeReader {
 public:
  explicit RangeReader(ByteView bytes) : bytes_(bytes) { take(7); }

  unsigned read(std::array<std::uint16_t, 2> odds) {
    const std::uint64_t unit = range_ >> kOddsBits, second = unit * odds[0], third = unit * odds[1];
    const std::uint64_t past_first = -std::uint64_t{point_ >= second};
    const std::uint64_t is_third = -std::uint64_t{point_ >= third};
    const std::uint64_t start = (second & past_first) + ((third - second) & is_third);
    range_ = second + ((third - second) & past_first) + ((range_ - third) & is_third) - start;
    point_ -= start;
    if (range_ < 1 << 24) [[unlikely]] {
      take(4);
      range_ <<= 32;
    }
    return unsigned(-(past_first + is_third));
  }

 private:
  void take(int count) {
    for (int byte = 0; byte < count; ++byte) point_ = point_ << 8 | bytes_.take();
  }

  ByteReader bytes_;
  std::uint64_t point_ = 0, range_ = std::uint64_t{1} << 56;
};

}  // namespace

// The page has a byte for the usual symbols and a bit for each context. Each context whose bit is
// set then has two bytes: five bits of rarity for each symbol. Two rarities halve a weight.
TileModel::TileModel(ByteView page) {
  ByteReader reader(page);
  const unsigned symbols = reader.take();
  usual_[0] = symbols % 3;
  usual_[1] = symbols / 3 % 3;
  std::uint8_t listed[(kContexts + 7) / 8];
  for (std::uint8_t& byte : listed) byte = reader.take();
  for (std::size_t context = 0; context < kContexts; ++context) {
    unsigned rarities = 0;
    if (listed[context / 8] >> context % 8 & 1) {
      rarities = reader.take();
      rarities |= reader.take() << 8;
    }
    const auto weight = [&](int symbol) -> std::uint64_t {
      const unsigned rarity = (rarities >> 5 * symbol) % 32;
      return (rarity % 2 ? 46341u : 65536u) >> rarity / 2;
    };
    const std::uint64_t all = weight(0) + weight(1) + weight(2), room = (1 << kOddsBits) - 3;
    odds_[context] = {std::uint16_t(1 + weight(0) * room / all),
                      std::uint16_t(2 + (weight(0) + weight(1)) * room / all)};
  }
}

// Each row is coded as whether it is all usual, and if not, position by position.
Tile TileModel::read(TileView view, ByteView stream) const {
  RangeReader reader(stream);
  Tile tile{};
  unsigned usual[] = {usual_[0], usual_[1]}, rows_differed = 0;
  std::uint16_t above[2][kWordBits];
  for (const unsigned kind : {0, 1}) std::ranges::fill(above[kind], usual[kind] * 13);

  for (std::size_t row = 0; row < kWordBits; ++row) {
    if (!view.stored[row * view.stride]) continue;
    const int threats = std::popcount(view.of_kind(1, row));
    const bool differs = reader.read(
        odds_[kFirstRowContext + rows_differed % 16 * 3 + (threats > 0) + (threats > 5)]);
    rows_differed = rows_differed << 1 | differs;

    Word loses = 0, not_wins = 0;
    for (unsigned kind = 0; kind < 2; ++kind) {
      const Word columns = view.of_kind(kind, row);
      if (!differs) {
        loses |= columns & -Word{usual[kind] > 1};
        not_wins |= columns & -Word{usual[kind] > 0};
        continue;
      }
      unsigned left = usual[kind] * 5;
      for (Word rest = columns; rest; rest &= rest - 1) {
        std::uint16_t& state = above[kind][std::countr_zero(rest)];
        const unsigned symbol =
            reader.read(odds_[(kind * kAboveStates + state) * kLeftStates + left]);
        state = std::uint16_t(state % 9 * 3 + symbol);
        left = left % 4 * 4 + symbol;
        loses |= rest & -rest & -Word{symbol > 1};
        not_wins |= rest & -rest & -Word{symbol > 0};
      }
      const int tally[] = {std::popcount(columns & ~not_wins),
                           std::popcount(columns & not_wins & ~loses),
                           std::popcount(columns & loses)};
      for (unsigned symbol = 0; symbol < 3; ++symbol) {
        usual[kind] = tally[symbol] > tally[usual[kind]] ? symbol : usual[kind];
      }
    }
    tile[row] = {loses, not_wins};
  }
  return tile;
}

}  // namespace gamechest
