#include "tablebase/format/tile_codec.hpp"

#include <optional>

namespace gamechest {
namespace {

// Threatened and quiet positions are so unlike that each kind has its own neighbours and contexts.
constexpr unsigned kAboveStates = 27;  // The last three symbols in the column, in base 3.
constexpr unsigned kLeftStates = 11;   // The last two in the row, in base 4.
constexpr unsigned kFirstRowContext = 2 * kAboveStates * kLeftStates;

// The model is fitted to one tile in so many. The number is odd, so that it meets every column.
constexpr std::size_t kTilesToASample = 7, kLeastSampledTiles = 64;

// One tile's words, which are `stride` apart.
struct TileView {
  const Word *stored, *threatened;
  std::size_t stride, rows;
};

// Codes each row as whether it is all usual, and if not, position by position. `code(context,
// symbol)` gives the symbol. `tile` is read if it is const, and written otherwise.
template <class T>
[[gnu::always_inline]] inline void code_tile(TileView view, const unsigned (&first_usual)[2],
                                             T& tile, auto&& code) {
  constexpr bool kEncoding = std::is_const_v<T>;
  static constexpr auto kWithoutOldest = [] {
    std::array<std::uint8_t, 2 * kAboveStates> shifted{};
    for (unsigned state = 0; state < shifted.size(); ++state) {
      shifted[state] = std::uint8_t(state / kAboveStates * kAboveStates + state % 9 * 3);
    }
    return shifted;
  }();
  unsigned usual[] = {first_usual[0], first_usual[1]}, rows_differed = 0;
  std::uint16_t above[2][kWordBits];
  for (const unsigned kind : {0, 1}) {
    std::ranges::fill(above[kind], std::uint16_t(kind * kAboveStates + usual[kind] * 13));
  }

  for (std::size_t row = 0; row < view.rows; ++row) {
    const Word stored = view.stored[row * view.stride];
    if (!stored) continue;
    const Word threatened = stored & view.threatened[row * view.stride],
               quiet = stored ^ threatened;
    const auto usual_above = [&](unsigned symbol) {
      return (quiet & -Word{usual[0] > symbol}) | (threatened & -Word{usual[1] > symbol});
    };
    Word loses = usual_above(1), not_wins = usual_above(0);
    bool differs = false;
    if constexpr (kEncoding) {
      differs = ((tile[row][kLoses] ^ loses) | (tile[row][kNotWins] ^ not_wins)) & stored;
      loses = tile[row][kLoses] & stored;
      not_wins = tile[row][kNotWins] & stored;
    }
    const int threats = std::popcount(threatened);
    differs =
        code(kFirstRowContext + rows_differed % 16 * 3 + (threats > 0) + (threats > 5), differs);
    rows_differed = rows_differed << 1 | differs;

    if (differs && !kEncoding) loses = not_wins = 0;
    for (unsigned kind = 0; differs && kind < 2; ++kind) {
      const Word columns = kind ? threatened : quiet;
      unsigned left = usual[kind] * 5;
      for (Word rest = columns; rest; rest &= rest - 1) {
        const int column = std::countr_zero(rest);
        const unsigned state = above[kind][column];
        const unsigned symbol =
            code(state * kLeftStates + left,
                 kEncoding ? unsigned((loses >> column & 1) + (not_wins >> column & 1)) : 0);
        above[kind][column] = std::uint16_t(kWithoutOldest[state] + symbol);
        left = left % 4 * 4 + symbol;
        if constexpr (!kEncoding) {
          loses |= rest & -rest & -Word{symbol > 1};
          not_wins |= rest & -rest & -Word{symbol > 0};
        }
      }
      const int tally[] = {std::popcount(columns & ~not_wins),
                           std::popcount(columns & not_wins & ~loses),
                           std::popcount(columns & loses)};
      for (unsigned symbol = 0; symbol < 3; ++symbol) {
        usual[kind] = tally[symbol] > tally[usual[kind]] ? symbol : usual[kind];
      }
    }
    if constexpr (!kEncoding) tile[row] = {loses, not_wins};
  }
}

Tile read_tile(TileView view, const TileModel& model, ByteView stream) {
  Tile tile{};
  RangeReader reader(stream);
  code_tile(view, model.usual, tile,
            [&](unsigned context, unsigned) { return reader.read(model.odds[context]); });
  return tile;
}

// Calls `visit(number, place, view)` for every `step`th tile. `place` is that of its first word.
void for_each_tile(const StoredSides& sides, const PlaneShape& shape, std::size_t step,
                   const Control& control, auto&& visit) {
  const std::size_t words = shape.strips.words, rows = sides.opponents->placements.size();
  std::vector<Word> stored(rows * words), threatened(rows * words);
  for (std::size_t strip = 0, number = 0; strip < shape.strips.count; ++strip) {
    control.throw_if_stopped();
    sides.find(strip * words, words, 0, rows, stored.data(), threatened.data());
    for (std::size_t top = 0; top < rows; top += kWordBits) {
      for (std::size_t at = top * words; at < (top + 1) * words; ++at, ++number) {
        if (number % step) continue;
        visit(number, strip * shape.words_in_strip() + at,
              TileView{&stored[at], &threatened[at], words, std::min(kWordBits, rows - top)});
      }
    }
  }
}

// Copies a tile out of its planes, and gives its `TilePage::only_symbol`.
unsigned gather(const Planes& planes, std::size_t place, TileView view, Tile& tile) {
  Word seen[3] = {};
  for (std::size_t row = 0, at = 0; row < view.rows; ++row, at += view.stride) {
    const Word loses = tile[row][kLoses] = planes.strip(kLoses)[place + at];
    const Word not_wins = tile[row][kNotWins] = planes.strip(kNotWins)[place + at];
    seen[0] |= view.stored[at] & ~not_wins;
    seen[1] |= view.stored[at] & not_wins & ~loses;
    seen[2] |= view.stored[at] & loses;
  }
  return !!seen[0] + !!seen[1] + !!seen[2] > 1 ? 3 : !!seen[1] + 2 * !!seen[2];
}

// A model's page has a byte for the usual symbols and a bit for each context. Each context whose
// bit is set then has two bytes: five bits of rarity for each symbol. Two rarities halve a weight.
constexpr unsigned kRarities = 32;

constexpr std::uint64_t weight_of(unsigned rarity) {
  return (rarity % 2 ? 46341u : 65536u) >> rarity / 2;
}

Bytes fitted_model(const StoredSides& sides, const Planes& planes, const Control& control) {
  const std::size_t step = tiles_in(planes.shape()) < kLeastSampledTiles ? 1 : kTilesToASample;
  std::vector<std::array<std::uint64_t, 3>> counts(TileModel::kContexts);
  std::uint64_t totals[2][3] = {};
  unsigned usual[] = {1, 1};
  Tile tile;
  for_each_tile(sides, planes.shape(), step, control, [&](auto, std::size_t place, TileView view) {
    if (gather(planes, place, view, tile) < 3) return;
    for (std::size_t row = 0; row < view.rows; ++row) {
      const auto [loses, not_wins] = tile[row];
      for (const unsigned kind : {0, 1}) {
        const Word columns = view.stored[row * view.stride] &
                             (view.threatened[row * view.stride] ^ (Word{kind} - 1));
        totals[kind][0] += std::popcount(columns & ~not_wins);
        totals[kind][1] += std::popcount(columns & not_wins & ~loses);
        totals[kind][2] += std::popcount(columns & loses);
      }
    }
    for (const unsigned kind : {0, 1}) {
      usual[kind] = unsigned(std::ranges::max_element(totals[kind]) - totals[kind]);
    }
    code_tile(view, usual, std::as_const(tile), [&](unsigned context, unsigned symbol) {
      ++counts[context][symbol];
      return symbol;
    });
  });

  Bytes page(1 + (TileModel::kContexts + 7) / 8);
  page[0] = std::uint8_t(usual[0] + 3 * usual[1]);
  for (std::size_t context = 0; context < counts.size(); ++context) {
    const std::uint64_t most = std::ranges::max(counts[context]);
    if (most * step < 4) continue;
    page[1 + context / 8] |= std::uint8_t(1 << context % 8);
    unsigned rarities = 0;
    for (unsigned symbol = 0; symbol < 3; ++symbol) {
      // Half a sighting is added, and 55109 is halfway between two weights.
      const std::uint64_t seen = 2 * counts[context][symbol] + 1;
      unsigned rarity = 0;
      while (rarity + 1 < kRarities &&
             (weight_of(rarity) * 55109 >> 16) * (2 * most + 1) > seen << 16) {
        ++rarity;
      }
      rarities |= rarity << 5 * symbol;
    }
    page.insert(page.end(), {std::uint8_t(rarities), std::uint8_t(rarities >> 8)});
  }
  return page;
}

}  // namespace

TileModel::TileModel(ByteView page) {
  ByteReader reader(page);
  const unsigned symbols = reader.take();
  usual[0] = symbols % 3;
  usual[1] = symbols / 3 % 3;
  std::uint8_t listed[(kContexts + 7) / 8];
  for (std::uint8_t& byte : listed) byte = reader.take();
  for (std::size_t context = 0; context < kContexts; ++context) {
    unsigned rarities = 0;
    if (listed[context / 8] >> context % 8 & 1) {
      rarities = reader.take();
      rarities |= reader.take() << 8;
    }
    const auto weight = [&](int symbol) { return weight_of((rarities >> 5 * symbol) % kRarities); };
    const std::uint64_t all = weight(0) + weight(1) + weight(2), room = (1 << kOddsBits) - 3;
    odds[context] = {std::uint16_t(1 + weight(0) * room / all),
                     std::uint16_t(2 + (weight(0) + weight(1)) * room / all)};
  }
}

TilePage::TilePage(const PlaneShape& shape, std::size_t page, Bytes bytes)
    : bytes_(std::move(bytes)) {
  const std::size_t tiles = std::min(kTilesInPage, tiles_in(shape) - (page - 1) * kTilesInPage);
  const std::size_t size = std::min<std::size_t>(bytes_.size(), 1 << 28);
  std::size_t numbers[kTilesInPage] = {}, at = 0;
  for (std::size_t tile = 0; tile < tiles && at < size; ++tile) {
    // No stream is as long as 2^14 bytes.
    numbers[tile] = bytes_[at] & 127;
    if (bytes_[at++] > 127 && at < size) numbers[tile] |= std::size_t{bytes_[at++]} << 7;
  }
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    const std::size_t symbol = std::min<std::size_t>(numbers[tile], 3);
    starts_[tile] = std::uint32_t(at << 2 | symbol);
    at = std::min(at + numbers[tile] - symbol, size);
  }
  starts_[tiles] = std::uint32_t(at << 2);
}

std::vector<Bytes> encode_tiles(const StoredSides& sides, const Planes& planes,
                                const Control& control) {
  std::vector<Bytes> pages{fitted_model(sides, planes, control)};
  const TileModel model(pages[0]);
  const std::size_t tiles = tiles_in(planes.shape());
  Bytes streams;
  Tile tile;
  for_each_tile(sides, planes.shape(), 1, control, [&](std::size_t at, auto place, TileView view) {
    std::size_t number = gather(planes, place, view, tile);
    if (number == 3) {
      const std::size_t before = streams.size();
      RangeWriter writer(streams);
      code_tile(view, model.usual, std::as_const(tile), [&](unsigned context, unsigned symbol) {
        writer.write(model.odds[context], symbol);
        return symbol;
      });
      writer.finish();
      number += streams.size() - before;
    }
    Bytes& page = at % kTilesInPage ? pages.back() : pages.emplace_back();
    page.push_back(std::uint8_t(number % 128 + 128 * (number > 127)));
    if (number > 127) page.push_back(std::uint8_t(number >> 7));
    if ((at + 1) % kTilesInPage && at + 1 < tiles) return;
    page.insert(page.end(), streams.begin(), streams.end());
    streams.clear();
  });
  return pages;
}

void decode_tiles(const StoredSides& sides, std::vector<Bytes> pages, Planes& planes,
                  const Control& control) {
  const TileModel model(pages.at(0));
  Word *const loses = planes.strip(kLoses), *const not_wins = planes.strip(kNotWins);
  std::optional<TilePage> page;
  for_each_tile(sides, planes.shape(), 1, control, [&](std::size_t at, auto place, TileView view) {
    const std::size_t number = 1 + at / kTilesInPage;
    if (at % kTilesInPage == 0) page.emplace(planes.shape(), number, std::move(pages.at(number)));
    if (const unsigned symbol = page->only_symbol(at); symbol < 3) {
      for (std::size_t word = 0; symbol && word < view.rows * view.stride; word += view.stride) {
        loses[place + word] |= symbol > 1 ? view.stored[word] : 0;
        not_wins[place + word] |= view.stored[word];
      }
      return;
    }
    const Tile tile = read_tile(view, model, page->stream(at));
    for (std::size_t row = 0; row < view.rows; ++row) {
      loses[place + row * view.stride] |= tile[row][kLoses];
      not_wins[place + row * view.stride] |= tile[row][kNotWins];
    }
  });
}

Tile decode_tile(const StoredSides& sides, const TileModel& model, ByteView stream,
                 std::uint32_t mover, std::uint32_t opponent) {
  Word stored[kWordBits] = {}, threatened[kWordBits];
  sides.find(mover / kWordBits, 1, opponent / kWordBits * kWordBits, kWordBits, stored, threatened);
  return read_tile({stored, threatened, 1, kWordBits}, model, stream);
}

}  // namespace gamechest
