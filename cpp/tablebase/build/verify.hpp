// Checks finished tables against the rules.
#pragma once

#include "tablebase/build/tablebase.hpp"

namespace gamechest {

TableError wrong_value(const TableFolder& folder, SliceId slice, const Board& board);

// Throws TableError unless each slice has a file whose every checksum is right.
void check_files(TableFolder& folder, const std::vector<SliceId>& slices, const Control& control);

// Reads every file anew, and compares each score with those of its successors. These come from the
// game's own move generator, which the builder never calls: it finds its moves in placement_moves
// and forced_moves. Throws TableError at the first fault. Progress is counted in entries.
void verify_tables(Tablebase& tablebase, const std::vector<SliceId>& slices, Workers workers);

}  // namespace gamechest
