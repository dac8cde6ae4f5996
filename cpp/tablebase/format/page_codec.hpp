// Version 1. A stored subslice is compressed in pages of consecutive rows, each read on its own.
#pragma once

#include "support/control.hpp"
#include "tablebase/format/bit_coders.hpp"
#include "tablebase/format/stored_sides.hpp"

namespace gamechest {

inline constexpr std::size_t kRowsInPage = 8192;
inline constexpr std::size_t kEntriesInPage = kRowsInPage * kStripWidth;

inline std::size_t pages_in(const SubsliceShape& shape) {
  return (shape.rows() + kRowsInPage - 1) / kRowsInPage;
}
inline std::size_t entries_in_page(const SubsliceShape& shape, std::size_t page) {
  return std::min(kEntriesInPage, shape.entries() - page * kEntriesInPage);
}

struct PageStreams {
  Bytes wdl;
  Bytes dtw;  // Empty in a WDL table.
};

PageStreams encode_page(const StoredSides& sides, std::size_t page, const Scoring& scoring,
                        const Scores& subslice);

// Writes the page's stored positions from `scores[first_entry]` on, and leaves the others.
void decode_page(const StoredSides& sides, std::size_t page, const Scoring& scoring,
                 const PageStreams& streams, Scores& scores, std::size_t first_entry);

// A page's outcomes, small enough that a search can keep every six-piece page in memory. Most rows
// have one outcome throughout, and share a pattern. What isn't stored has no meaning.
class OutcomePage final : public Cached {
 public:
  // `stream` is the WDL stream of a page of either kind of table.
  OutcomePage(const StoredSides& sides, std::size_t page, ByteView stream);

  std::size_t bytes() const override { return bytes_in(numbers_, patterns_); }

  const RowBits& row(std::size_t number) const { return patterns_[numbers_[number]]; }

 private:
  CachedList<std::uint16_t> numbers_;  // Of each row's pattern.
  CachedList<RowBits> patterns_;
};

// Adds the stored positions of these WDL streams to planes in which they are clear.
void decode_outcome_pages(const StoredSides& sides, std::vector<Bytes> pages, Planes& planes,
                          const Control& control);

}  // namespace gamechest
