#include "tables/table_folder.hpp"

#include <system_error>
#include <utility>

namespace gamechest {
namespace {

namespace fs = std::filesystem;

std::string folder_name(int pieces) { return std::to_string(pieces) + "-pieces"; }

std::string band_name(HalfId half) {
  return std::to_string(pieces_in(half)) + "." + std::to_string(band_of(half));
}

}  // namespace

TableFolder::TableFolder(const TableRules& rules, const fs::path& cache)
    : rules_(rules),
      root_(cache / rules.id /
            ((rules.distances ? "distances-v" : "outcomes-v") +
             std::to_string(kTableFormatVersion))) {}

fs::path TableFolder::path_of(RingId ring) const {
  return root_ / folder_name(ring.first.pieces()) /
         (band_name(ring.first.movers) + "-" + band_name(ring.first.waiters) + ".gct");
}

SharedBytes TableFolder::bytes_of(RingId ring) const {
  {
    const std::lock_guard lock(mutex_);
    if (const auto kept = unsaved_.find(ring); kept != unsaved_.end()) return kept->second;
  }
  return map_file(path_of(ring));
}

void TableFolder::read(RingId ring, const std::function<void(const RingFile&)>& use) {
  std::string fault;
  bool absent = false;
  try {
    const SharedBytes file = bytes_of(ring);
    return use(RingFile(rules_, ring, file.bytes));
  } catch (const DamagedTable& damage) {
    fault = std::string("is damaged: ") + damage.what();
  } catch (const std::system_error& error) {
    absent = error.code() == std::errc::no_such_file_or_directory ||
             error.code() == std::errc::not_a_directory;
    fault = absent ? "has not been built" : "can't be read: " + error.code().message();
  }
  const std::string message = "the table " + path_of(ring).string() + " " + fault;
  const std::lock_guard lock(mutex_);
  sound_.erase(ring);
  if (!absent && reported_.insert(ring).second) warnings_.push_back(message);
  throw MissingTable(message);
}

bool TableFolder::has(RingId ring) const {
  {
    const std::lock_guard lock(mutex_);
    if (unsaved_.contains(ring)) return true;
  }
  std::error_code ignored;
  return fs::exists(path_of(ring), ignored);
}

bool TableFolder::has_sound(RingId ring, const Control& control) {
  {
    const std::lock_guard lock(mutex_);
    if (sound_.contains(ring) || unsaved_.contains(ring)) return true;
  }
  // Asking first is far quicker than an exception, and most rings of a new build are absent.
  if (!has(ring)) return false;
  try {
    read(ring, [&](const RingFile& file) { file.check_every_page(control); });
  } catch (const MissingTable&) {
    return false;
  }
  const std::lock_guard lock(mutex_);
  sound_.insert(ring);
  reported_.erase(ring);
  return true;
}

std::size_t TableFolder::save(RingId ring, Bytes bytes, bool must_save) {
  try {
    write_file_atomically(path_of(ring), bytes);
  } catch (const std::system_error& error) {
    const std::string fault =
        "tables can't be saved in " + root_.string() + ": " + error.code().message();
    if (must_save) throw TableError(fault);
    const auto owner = std::make_shared<const Bytes>(std::move(bytes));
    const std::lock_guard lock(mutex_);
    if (!std::exchange(warned_of_unsaved_, true)) warnings_.push_back(fault);
    return unsaved_.emplace(ring, SharedBytes{owner, *owner}).second ? owner->size() : 0;
  }
  const std::lock_guard lock(mutex_);
  sound_.insert(ring);
  reported_.erase(ring);
  return 0;
}

void TableFolder::forget_checks() {
  const std::lock_guard lock(mutex_);
  sound_.clear();
}

void TableFolder::tidy() const {
  for (int pieces = 2; pieces <= kMostTablePieces; ++pieces) {
    remove_abandoned_writes(root_ / folder_name(pieces));
  }
}

int TableFolder::most_pieces() const {
  int most = kMostTablePieces;
  for (std::error_code ignored; most > 0 && !fs::is_directory(root_ / folder_name(most), ignored);)
    --most;
  const std::lock_guard lock(mutex_);
  for (const auto& [ring, bytes] : unsaved_) most = std::max(most, ring.first.pieces());
  return most;
}

std::vector<std::string> TableFolder::take_warnings() {
  const std::lock_guard lock(mutex_);
  return std::exchange(warnings_, {});
}

}  // namespace gamechest
