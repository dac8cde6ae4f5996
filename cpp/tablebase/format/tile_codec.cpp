#include "tablebase/format/tile_codec.hpp"

#include <optional>

#include "tablebase/format/run_coder.hpp"
#include "tablebase/index/aligned_words.hpp"

namespace gamechest {
namespace {

// Calls `visit(number, place, view)` for the first of the tiles that lie side by side in a strip.
// `place` is that of its first word.
void for_each_row_of_tiles(const StoredSides& sides, const PlaneShape& shape,
                           const Control& control, auto&& visit) {
  const std::size_t words = shape.strips.words;
  AlignedWords stored(shape.words_in_strip()), threatened(shape.words_in_strip());
  for (std::size_t strip = 0, number = 0; strip < shape.strips.count; ++strip) {
    control.throw_if_stopped();
    sides.find(strip * words, words, 0, shape.rows, stored.data(), threatened.data());
    for (std::size_t at = 0; at < stored.size(); at += kWordBits * words, number += words) {
      visit(number, strip * stored.size() + at,
            TileView{stored.data() + at, threatened.data() + at, words});
    }
  }
}

void for_each_tile(const StoredSides& sides, const PlaneShape& shape, const Control& control,
                   auto&& visit) {
  for_each_row_of_tiles(sides, shape, control, [&](auto number, auto place, TileView view) {
    for (std::size_t at = 0; at < view.stride; ++at)
      visit(number + at, place + at, TileView{view.stored + at, view.threatened + at, view.stride});
  });
}

}  // namespace

TilePage::TilePage(const PlaneShape& shape, std::size_t page, ByteView bytes)
    : bytes_(bytes.size() + kStreamPadding) {
  std::ranges::copy(bytes, bytes_.begin());
  const std::size_t tiles = std::min(kTilesInPage, tiles_in(shape) - page * kTilesInPage);
  const std::size_t size = std::min<std::size_t>(bytes.size(), 1 << 28);
  std::size_t numbers[kTilesInPage] = {}, at = 0;
  for (std::size_t tile = 0; tile < tiles && at < size; ++tile) {
    // No stream is as long as 2^14 bytes.
    numbers[tile] = bytes[at] & 127;
    if (bytes[at++] > 127 && at < size) numbers[tile] |= std::size_t{bytes[at++]} << 7;
  }
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    const std::size_t symbol = std::min<std::size_t>(numbers[tile], kMixed);
    starts_[tile] = std::uint32_t(at << 2 | symbol);
    at = std::min(at + numbers[tile] - symbol, size);
  }
  starts_[tiles] = std::uint32_t(at << 2);
}

Tile TilePage::decode(std::size_t tile, TileView view, const TileModel* model) const {
  const std::size_t first = starts_[tile % kTilesInPage] >> 2;
  const ByteView stream(&bytes_[first], (starts_[tile % kTilesInPage + 1] >> 2) - first);
  return model ? model->read(view, stream) : GAMECHEST_DISPATCH(read_runs(view, stream));
}

std::vector<Bytes> encode_tiles(const StoredSides& sides, const Planes& planes,
                                const Control& control) {
  std::vector<Bytes> pages;
  Bytes streams;
  const PlaneShape& shape = planes.shape();
  for_each_row_of_tiles(sides, shape, control, [&](std::size_t at, auto place, TileView view) {
    std::uint8_t written[kWordsInBroadRow * kMostStreamBytes + kStreamPadding];
    std::size_t numbers[kWordsInBroadRow];
    std::uint8_t* const end = GAMECHEST_DISPATCH(write_runs(
        view, planes.strip(kLoses) + place, planes.strip(kNotWins) + place, numbers, written));
    streams.insert(streams.end(), written, end);
    Bytes& page = at % kTilesInPage ? pages.back() : pages.emplace_back();
    for (const std::size_t number : std::span(numbers, view.stride)) {
      page.push_back(std::uint8_t(number % 128 + 128 * (number > 127)));
      if (number > 127) page.push_back(std::uint8_t(number >> 7));
    }
    if ((at + view.stride) % kTilesInPage && at + view.stride < tiles_in(shape)) return;
    page.insert(page.end(), streams.begin(), streams.end());
    streams.clear();
  });
  return pages;
}

void decode_tiles(const StoredSides& sides, const std::vector<Bytes>& pages, int version,
                  Planes& planes, const Control& control) {
  const auto model = model_pages_in(version) ? std::make_unique<TileModel>(pages.at(0)) : nullptr;
  std::optional<TilePage> page;
  for_each_tile(sides, planes.shape(), control, [&](std::size_t at, auto place, TileView view) {
    if (const std::size_t number = at / kTilesInPage; at % kTilesInPage == 0) {
      page.emplace(planes.shape(), number, pages.at(model_pages_in(version) + number));
    }
    Word* const loses = planes.strip(kLoses) + place;
    Word* const not_wins = planes.strip(kNotWins) + place;
    if (const unsigned symbol = page->only_symbol(at); symbol < kMixed) {
      for (std::size_t word = 0; symbol && word < kWordBits * view.stride; word += view.stride) {
        loses[word] |= symbol > 1 ? view.stored[word] : 0;
        not_wins[word] |= view.stored[word];
      }
      return;
    }
    const Tile tile = page->decode(at, view, model.get());
    for (std::size_t row = 0; row < kWordBits; ++row) {
      loses[row * view.stride] |= tile[row][kLoses];
      not_wins[row * view.stride] |= tile[row][kNotWins];
    }
  });
}

Tile decode_tile(const StoredSides& sides, const TilePage& page, const TileModel* model,
                 std::uint32_t mover, std::uint32_t opponent) {
  Word stored[kWordBits] = {}, threatened[kWordBits] = {};
  sides.find(mover / kWordBits, 1, opponent / kWordBits * kWordBits, kWordBits, stored, threatened);
  const PlaneShape shape(sides.movers->placements.size(), sides.opponents->placements.size());
  return page.decode(tile_of(shape, mover, opponent), {stored, threatened, 1}, model);
}

}  // namespace gamechest
