// Checks a claim against a strategy, by the rules and the tables alone.
#pragma once

#include <functional>

#include "proof/certificate/entries.hpp"
#include "support/control.hpp"

namespace gamechest::certificate {

struct Verdict {
  std::optional<Fault> fault;
  std::int64_t positions = 0;  // That the walk looked at.
  int most_pieces = 0;         // Of those that it left to the tables.
};

// Whether the tables say that an unfinished position meets the claim.
using TableCheck = std::function<bool(const Code&)>;

// Beside the strategy, it takes a few bytes for each entry. Throws Stopped.
Verdict verify(const Claim& claim, const Strategy& strategy, const TableCheck& tables_agree,
               Control& control);

}  // namespace gamechest::certificate
