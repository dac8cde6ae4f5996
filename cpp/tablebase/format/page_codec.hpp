// A stored subslice is compressed in pages of consecutive rows, each of which is read on its own.
#pragma once

#include "tablebase/format/bit_coders.hpp"
#include "tablebase/format/stored_positions.hpp"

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

PageStreams encode_page(const StoredPositions& stored, std::size_t page, const Scoring& scoring,
                        const Scores& subslice);

// Writes the page's stored positions from `scores[first_entry]` on, and leaves the others.
void decode_page(const StoredPositions& stored, std::size_t page, const Scoring& scoring,
                 const PageStreams& streams, Scores& scores, std::size_t first_entry);

// The block of a `PackedWdl`. `stream` is the WDL stream of a page of either kind of table.
SharedScores decode_wdl(const StoredPositions& stored, std::size_t page, ByteView stream);

}  // namespace gamechest
