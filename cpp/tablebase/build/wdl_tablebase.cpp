#include "tablebase/build/wdl_tablebase.hpp"

#include "tablebase/format/packed_wdl.hpp"

namespace gamechest {
namespace {

// The shares of the memory for decoded tiles, and for spare planes during a build.
constexpr std::size_t kTileShare = 4, kPoolShare = 16;

void decode_version_1(const PlacementIndex& index, SubsliceId id, const SliceFile& file,
                      Planes& planes, const Control& control) {
  const StoredPositions stored(index, id);
  const std::size_t height = stored.shape().rows_in_strip;
  for (std::size_t page = 0; page < pages_in(stored.shape()); ++page) {
    control.throw_if_stopped();
    const SharedScores block = decode_wdl(stored, page, file.page(id, page).wdl);
    const std::size_t first = page * kRowsInPage;
    const auto rows = stored.rows(first, std::min(first + kRowsInPage, stored.shape().rows()));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const auto [wins, losses] = PackedWdl::pattern(*block, rows.size(), row);
      const std::size_t place =
          planes.shape().place((first + row) / height, (first + row) % height);
      planes.strip(kLoses)[place] |= rows[row].stored & losses;
      planes.strip(kNotWins)[place] |= rows[row].stored & ~wins;
    }
  }
}

}  // namespace

WdlTablebase::WdlTablebase(const TableRules& rules, const std::filesystem::path& folder,
                           ScoreCache& cache)
    : rules_(rules), folder_(rules_, folder), cache_(cache) {}

WdlTablebase::~WdlTablebase() {
  release_memory();
  cache_.reserve(-std::ptrdiff_t(unsaved_bytes_));
}

SharedPlanes WdlTablebase::planes(SubsliceId id, const Control& control) {
  return cache_.find_or_make<Planes>(key(id), control, [&] {
    // A derived subslice is only as good as its slice's file, so both kinds need that.
    folder_.read(SliceId::of(id), [](const SliceFile&) {});
    const std::shared_ptr<Planes> made = derive_planes(*this, id, control);
    if (!id.is_stored()) return made;

    const auto movers = squares(id.movers, control), opponents = squares(id.opponents, control);
    folder_.read(SliceId::of(id), [&](const SliceFile& file) {
      if (file.version() == 1) return decode_version_1(rules_.index, id, file, *made, control);
      std::vector<Bytes> pages(tile_pages_in(made->shape()));
      for (std::size_t page = 0; page < pages.size(); ++page) pages[page] = file.page(id, page).wdl;
      decode_tiles({rules_.index.movement(), *movers, *opponents}, std::move(pages), *made,
                   control);
    });
    return made;
  });
}

template <class T, class... Arguments>
std::shared_ptr<const T> WdlTablebase::of_half(HalfId half, CacheKey::Kind kind,
                                               const Control& control, Arguments... arguments) {
  return cache_.find_or_make<T>(
      {this, {half, 0}, std::size_t((0 + ... + arguments)), kind}, control, [&] {
        if constexpr (std::is_same_v<T, HalfSquares>) {
          return std::make_shared<T>(rules_.index, half);
        } else if constexpr (std::is_same_v<T, HalfSteps>) {
          const PlacementIndex& index = rules_.index;
          return std::make_shared<T>(
              index.movement(), half, *squares(half, control), index.size(half ^ 1),
              [&](Placement placement) { return index.locate(placement); }, control);
        } else {
          return std::make_shared<T>(rules_.index, *squares(half, control), control, arguments...);
        }
      });
}

std::shared_ptr<const HalfSquares> WdlTablebase::squares(HalfId half, const Control& control) {
  return of_half<HalfSquares>(half, CacheKey::kSquares, control);
}

std::shared_ptr<const HalfSteps> WdlTablebase::steps(HalfId half, const Control& control) {
  return of_half<HalfSteps>(half, CacheKey::kSteps, control);
}

std::shared_ptr<const HalfJumps> WdlTablebase::jumps(HalfId half, int most_victims,
                                                     const Control& control) {
  return of_half<HalfJumps>(half, CacheKey::kJumps, control, most_victims);
}

std::shared_ptr<const HalfLosses> WdlTablebase::losses(HalfId half, const Control& control) {
  return of_half<HalfLosses>(half, CacheKey::kLosses, control);
}

std::shared_ptr<Planes> WdlTablebase::new_planes(PlaneShape shape) {
  const std::lock_guard lock(mutex_);
  return std::make_shared<Planes>(shape, pool_);
}

Bytes WdlTablebase::page_bytes(SubsliceId id, std::size_t page) {
  Bytes bytes;
  folder_.read(SliceId::of(id), [&](const SliceFile& file) {
    if (file.version() == 1) throw MissingTable("a table has gone since it was first read");
    bytes = file.page(id, page).wdl;
  });
  return bytes;
}

std::shared_ptr<const TileModel> WdlTablebase::tile_model(SubsliceId id) {
  return cache_.find_or_make<TileModel>({this, id, 0, CacheKey::kTiles}, Control(), [&] {
    return std::make_shared<TileModel>(page_bytes(id, 0));
  });
}

std::shared_ptr<const TilePage> WdlTablebase::tile_page(SubsliceId id, std::size_t page) {
  GAMECHEST_CHECK(page > 0);
  return cache_.find_or_make<TilePage>({this, id, page, CacheKey::kTiles}, Control(), [&] {
    return std::make_shared<TilePage>(PlaneShape(rules_.index, id), page, page_bytes(id, page));
  });
}

std::shared_ptr<TileCache> WdlTablebase::tile_cache() {
  const std::lock_guard lock(mutex_);
  if (!tiles_) tiles_ = std::make_shared<TileCache>(cache_, cache_.memory() / kTileShare);
  return tiles_;
}

void WdlTablebase::save(SliceId slice, const SlicePlanes& solved, const Control& control,
                        bool must_save) {
  std::vector<PageStreams> pages;
  for (const int at : {0, 2}) {
    const SubsliceId id = slice.subslices()[at];
    const auto movers = squares(id.movers, control), opponents = squares(id.opponents, control);
    for (Bytes& page :
         encode_tiles({rules_.index.movement(), *movers, *opponents}, *solved[at], control)) {
      pages.push_back({std::move(page), {}});
    }
  }
  const std::size_t unsaved =
      folder_.save(slice, slice_file_bytes(rules_, slice, 0, pages), must_save);
  cache_.reserve(std::ptrdiff_t(unsaved));
  unsaved_bytes_ += unsaved;
  for (int at = 0; at < 4; ++at) cache_.insert(key(slice.subslices()[at]), solved[at]);
}

std::shared_ptr<void> WdlTablebase::recycling() {
  struct Recycling {
    std::shared_ptr<void> reservation;
    BufferPool pool;
  };
  const std::lock_guard lock(mutex_);
  if (std::shared_ptr<BufferPool> pool = pool_.lock()) return pool;
  const std::size_t bytes = cache_.memory() / kPoolShare;
  const std::shared_ptr<Recycling> made(new Recycling{cache_.reserved(bytes), BufferPool(bytes)});
  pool_ = std::shared_ptr<BufferPool>(made, &made->pool);
  return made;
}

void WdlTablebase::release_memory() {
  drop_tiles();
  cache_.clear(this);
}

void WdlTablebase::drop_tiles() {
  const std::lock_guard lock(mutex_);
  tiles_.reset();
}

}  // namespace gamechest
