// Turns what a guide knows into a strategy that meets every reply.
#pragma once

#include "proof/certificate/guide.hpp"
#include "proof/certificate/rulebook.hpp"

namespace gamechest::certificate {

struct Allowed {
  int entries;
  std::int64_t nodes;  // It is lowered by the positions that are assessed or searched.
};

// The claim must be true. Nothing if it takes more than is allowed. Throws Stopped.
std::optional<Strategy> build(const Claim& claim, Guide& guide, Allowed& allowed, Control& control);

// A strategy for the same claim that keeps within a sound one. Throws Stopped.
std::optional<Strategy> shrunk(const Claim& claim, const Strategy& sound, Control& control);

}  // namespace gamechest::certificate
