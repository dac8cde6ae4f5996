// Makes certificates: it searches, and then reads a strategy off what it has proven.
#pragma once

#include "engine/backends/trusted_tables.hpp"
#include "engine/engine.hpp"
#include "proof/certificate/builder.hpp"

namespace gamechest {

// It keeps what it proves, and the engine must outlive it. For one call at a time. Calls throw
// Stopped if `control.stop` is set.
class Certifier {
 public:
  using Holder = TrustedTables::Holder;

  // Its proofs rest on tables of at most `trusted` pieces. With a `holder`, it only ever asks
  // whether that side gets what it claims.
  Certifier(Engine& engine, int trusted, std::optional<Holder> holder);

  // Goes on until the claim, or with no holder the outcome, is settled, or the limits run out. It
  // builds the tables that help, whatever the limits.
  certificate::Finding search(const certificate::Code& code, const Limits& limits,
                              Control& control);

  // The claim must be true. Nothing if it takes more than is allowed, or the deadline passes.
  std::optional<certificate::Strategy> extract(const certificate::Claim& claim,
                                               certificate::Allowed& allowed, const Limits& limits,
                                               Control& control);

 private:
  void build_distances(const certificate::Claim& claim, double seconds, Control& control);

  Engine& engine_;
  const int trusted_;
  const std::optional<Holder> holder_;
  std::optional<TrustedTables> tables_;
  std::unique_ptr<certificate::ClaimSearch> search_;
};

// A smaller strategy within a sound one, or nothing if none is found by the deadline.
std::optional<certificate::Strategy> shrink(Engine& engine, const certificate::Claim& claim,
                                            const certificate::Strategy& sound,
                                            const Limits& limits, Control& control);

// The entries that a walk needs, nearest the root first.
certificate::Strategy reached(Engine& engine, const certificate::Claim& claim,
                              const certificate::Strategy& strategy, Control& control);

}  // namespace gamechest
