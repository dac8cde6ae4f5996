// Progress where the guide has no measure of it, as in WDL tables: the holder takes the shortest
// way to a move that can't be taken back. A game has only so many of those.
#pragma once

#include "proof/certificate/metered_guide.hpp"

namespace gamechest::certificate {

class Conversions {
 public:
  // A line also ends at an entry of the strategy, which may grow between calls.
  Conversions(const Claim& claim, MeteredGuide& guide, const Strategy& strategy)
      : claim_(claim), guide_(guide), strategy_(strategy) {}

  // The claim must hold in this turn. Each call down a line finds a shorter way than the last.
  Step move_at(const Code& turn);

 private:
  struct Known {
    std::int16_t enough = INT16_MAX;  // So many more turns are known to be.
    std::int16_t too_few = -1;
    std::int16_t studied = 0;  // The deepest search in which the guide was asked to prove it.
    bool holds = false, fails = false;
  };

  std::optional<Step> move_within(const Code& turn, int turns);
  bool converts(int test, int turns);
  int assessed(const Code& test, bool again = false);

  const Claim& claim_;
  MeteredGuide& guide_;
  const Strategy& strategy_;
  CodeMap<Known> tests_;
  Steps steps_;
  int depth_ = 0;
};

}  // namespace gamechest::certificate
