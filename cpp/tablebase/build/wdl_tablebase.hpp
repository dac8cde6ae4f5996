// One game's WDL tables: their files, and as much of them in memory as the budget allows.
#pragma once

#include "tablebase/build/tablebase.hpp"
#include "tablebase/build/wdl/plane_solver.hpp"
#include "tablebase/cache/tile_cache.hpp"

namespace gamechest {

// Safe to share between threads. Whatever reads a file throws MissingTable.
class WdlTablebase final : public PlaneSource {
 public:
  WdlTablebase(const TableRules& rules, const std::filesystem::path& folder, ScoreCache& cache);
  WdlTablebase(const WdlTablebase&) = delete;
  ~WdlTablebase() override;

  const TableRules& rules() const override { return rules_; }
  TableFolder& folder() { return folder_; }
  ScoreCache& cache() { return cache_; }
  CacheKey key(SubsliceId id) const { return {this, id}; }

  SharedPlanes planes(SubsliceId, const Control&) override;
  std::shared_ptr<const HalfSquares> squares(HalfId, const Control&) override;
  std::shared_ptr<const HalfSteps> steps(HalfId, const Control&) override;
  std::shared_ptr<const HalfJumps> jumps(HalfId, int most_victims, const Control&) override;
  std::shared_ptr<const HalfLosses> losses(HalfId, const Control&) override;
  std::shared_ptr<Planes> new_planes(PlaneShape) override;

  // The parts of a stored subslice's file of version 2.
  std::shared_ptr<const TileModel> tile_model(SubsliceId id);
  std::shared_ptr<const TilePage> tile_page(SubsliceId id, std::size_t page);
  std::shared_ptr<TileCache> tile_cache();

  void save(SliceId slice, const SlicePlanes& solved, const Control& control, bool must_save);

  // While this lives, planes that are dropped leave their memory to new ones.
  [[nodiscard]] std::shared_ptr<void> recycling();

  // Drops what is in memory. The files stay.
  void release_memory();
  void drop_tiles();

 private:
  template <class T, class... Arguments>
  std::shared_ptr<const T> of_half(HalfId half, CacheKey::Kind kind, const Control& control,
                                   Arguments... arguments);
  Bytes page_bytes(SubsliceId id, std::size_t page);

  const TableRules rules_;
  TableFolder folder_;
  ScoreCache& cache_;
  std::atomic<std::size_t> unsaved_bytes_ = 0;  // Reserved in the cache.

  std::mutex mutex_;
  std::shared_ptr<TileCache> tiles_;
  std::weak_ptr<BufferPool> pool_;
};

}  // namespace gamechest
