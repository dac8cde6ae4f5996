// Where the files of one set of tables are kept: on disk, or in memory if the disk refuses them.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "support/files.hpp"
#include "tablebase/format/disk_quota.hpp"
#include "tablebase/format/slice_file.hpp"

namespace gamechest {

// A slice has no sound file.
struct MissingTable : TableError {
  using TableError::TableError;
};

// A fault that the tables have got round.
struct TableWarning {
  enum Kind { kDamaged, kUnsaved } kind;
  std::string text;
};

// Safe to share between threads, and its folder between processes.
class TableFolder {
 public:
  TableFolder(const TableRules& rules, const std::filesystem::path& cache);

  const TableRules& rules() const { return rules_; }

  // Of the files that are written. Those of an earlier format version have a folder beside it.
  std::filesystem::path root() const { return root_of(version_); }

  // Of the file that is read, or else of the one that would be written.
  std::filesystem::path path_of(SliceId slice) { return path_of(slice, version_to_read(slice)); }

  // Calls `use(SliceFile)`. Throws MissingTable if the file is absent or turns out to be damaged,
  // and in the second case leaves a warning.
  void read(SliceId slice, const std::function<void(const SliceFile&)>& use);

  // The latest format version in which the slice has a file at all, or 0.
  int version_of(SliceId slice);
  bool has(SliceId slice) { return version_of(slice) > 0; }

  // Those of so many movers and opponents that have a file, unless a read has found it damaged.
  std::vector<SliceId> slices_present(int movers, int opponents);

  // How many reads have failed.
  std::size_t faults() const { return faults_; }

  // Whether the slice has a file whose every checksum is right. A yes is remembered.
  bool has_sound(SliceId slice, const Control& control);

  // The same, but a file is trusted until a read finds it damaged.
  bool seems_sound(SliceId slice, const Control& control);

  // Whether the slice and all that it leads to were found built, and no file has failed since.
  bool is_complete(SliceId slice) const;
  void mark_complete(SliceId slice);

  // If the write fails and `must_save` is not set, keeps the file in memory and warns once.
  // Returns how many bytes that took.
  std::size_t save(SliceId slice, Bytes bytes, bool must_save);

  // From now on, a file of up to so many pieces that need not be saved has to fit in the quota.
  void keep_within(DiskQuota& quota, int most_pieces) {
    quota_ = &quota;
    most_pieces_in_quota_ = most_pieces;
  }
  DiskQuota* quota_for(int pieces) const {
    return pieces <= most_pieces_in_quota_ ? quota_ : nullptr;
  }

  // Has every file looked at again.
  void forget_checks();

  int most_pieces() const;
  std::vector<TableWarning> take_warnings();

 private:
  std::filesystem::path root_of(int version) const;
  std::filesystem::path path_of(SliceId slice, int version) const;
  int version_to_read(SliceId slice);
  void mark_sound(SliceId slice);
  FileBytes bytes_of(SliceId slice, int version) const;

  const TableRules& rules_;
  const std::filesystem::path game_folder_;
  const int version_;
  DiskQuota* quota_ = nullptr;
  int most_pieces_in_quota_ = 0;

  mutable std::mutex mutex_;
  std::set<SliceId> sound_, complete_, damaged_;
  std::map<SliceId, FileBytes::InMemory> unsaved_;
  std::atomic<std::size_t> faults_ = 0;
  std::atomic<bool> is_tidy_ = false;
  bool warned_of_unsaved_ = false;
  std::vector<TableWarning> warnings_;
};

}  // namespace gamechest
