// The lines of a proof file: a position, a tab and a move.
#pragma once

#include <optional>

#include "proof/certificate/rulebook.hpp"

namespace gamechest::certificate {

// Where a certificate fails, and why. With no position, its text can't be read.
struct Fault {
  std::optional<Code> position;
  std::string why;
};

// Adds whole lines to the strategy, and stops at the first that is bad. `line` counts them.
std::optional<Fault> read_entries(const Rulebook& rules, std::string_view text, Strategy& strategy,
                                  std::int64_t& line);

// The entries from `first` on, or at most `count` of them.
std::string write_entries(const Rulebook& rules, const Strategy& strategy, int first, int count);

}  // namespace gamechest::certificate
