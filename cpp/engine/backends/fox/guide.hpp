// The table of Fox and Geese, as the guide for a certificate.
#pragma once

#include "engine/backends/fox/table.hpp"
#include "proof/certificate/guide.hpp"

namespace gamechest {

class FoxClaims final : public certificate::ClaimSearch {
 public:
  explicit FoxClaims(const FoxTable& table) : table_(table) {}

  certificate::Finding search(const certificate::Code& code, const search::ProofOrder&,
                              const Limits&, Control&) override {
    const Outcome outcome = table_.value(code.as<Board>()).outcome;
    return {.bounds = {outcome, outcome}};
  }

  std::unique_ptr<certificate::Guide> guide(std::uint32_t, Outcome, const Control&) override {
    return std::make_unique<TableGuide>(table_);
  }

 private:
  // The game has no draws.
  struct TableGuide final : certificate::Guide {
    explicit TableGuide(const FoxTable& table) : table(table) {}

    certificate::Assessment assess(const certificate::Code& test) override {
      const auto [outcome, plies] = table.value(test.as<Board>());
      return {outcome == Outcome::kLoss, outcome != Outcome::kLoss, -plies, plies};
    }

    const FoxTable& table;
  };

  const FoxTable& table_;
};

}  // namespace gamechest
