// Verifies a certificate against an engine's endgame tables.
#pragma once

#include "engine/engine.hpp"
#include "proof/certificate/verifier.hpp"

namespace gamechest {

enum class MissingTables {
  kBuild,  // Throws TableError if the settings don't allow that.
  kTrust,  // For a strategy that this engine has just made.
};

certificate::Verdict verify_claim(Engine& engine, const certificate::Claim& claim,
                                  const certificate::Strategy& strategy, MissingTables missing,
                                  Control& control);

}  // namespace gamechest
