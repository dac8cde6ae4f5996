// Checks finished tables against the game's own move generator, which no builder calls.
//
// Both read every file anew, check every checksum, and throw TableError at the first fault.
#pragma once

#include "tablebase/cache/tablebase.hpp"

namespace gamechest {

// Every value must follow from those of its successors, and none may rest on a cycle.
void verify_tables(Tablebase& tablebase, const std::vector<SliceId>& slices, Workers workers);

// Compares the values of `size` stored positions with those of their successors. Each slice has a
// share by its size.
void verify_sample_of(Tablebase& tablebase, const std::vector<SliceId>& slices, std::size_t size,
                      std::uint64_t seed, Workers workers);

}  // namespace gamechest
