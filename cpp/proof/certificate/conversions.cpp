#include "proof/certificate/conversions.hpp"

namespace gamechest::certificate {
namespace {

// From this depth on, the way may lead through a test that the guide has forgotten.
constexpr int kLeastDepthToStudy = 3;

// The search recurses once for each turn.
constexpr int kMostTurns = 400;

}  // namespace

Step Conversions::move_at(const Code& turn) {
  for (depth_ = 0; depth_ < kMostTurns; ++depth_) {
    if (const auto move = move_within(turn, depth_)) return *move;
  }
  throw MeteredGuide::TooMuch();
}

int Conversions::assessed(const Code& test, bool again) {
  const auto [index, is_new] = tests_.insert(test, {});
  Known& known = tests_[index].value;
  if (known.holds || known.fails) return index;
  guide_.require_room(tests_.size() / 2);
  if (depth_ >= kLeastDepthToStudy && depth_ > known.studied && !is_new) {
    known.studied = std::int16_t(depth_);
    guide_.prove(test, Guide::kAnyRank, std::int64_t{16} << std::min(depth_, 40));
  } else if (!is_new && !again) {
    return index;
  }
  const Assessment found = guide_.assess(test);
  known.holds = found.holds;
  known.fails = found.fails;
  return index;
}

std::optional<Step> Conversions::move_within(const Code& turn, int turns) {
  const std::size_t first = steps_.size();
  claim_.rules.add_steps(turn, steps_);
  const std::size_t last = steps_.size();
  guide_.spend(1);
  std::optional<Step> found;
  bool any_holds = false;
  for (const bool has_searched : {false, true}) {
    if (has_searched) guide_.prove(turn, Guide::kAnyRank);
    for (std::size_t at = first; at < last && !found; ++at) {
      const Step move = steps_[at];
      const int test = assessed(move.next, has_searched);
      if (!tests_[test].value.holds) continue;
      any_holds = true;
      if (!move.is_reversible || converts(test, turns)) found = move;
    }
    if (any_holds) break;
  }
  steps_.resize(first);
  return found;
}

bool Conversions::converts(int test, int turns) {
  if (turns >= tests_[test].value.enough) return true;
  if (turns <= tests_[test].value.too_few) return false;
  const std::size_t first = steps_.size();
  claim_.rules.add_steps(tests_[test].code, steps_);
  bool all_do = true;
  for (std::size_t at = first, last = steps_.size(); at < last && all_do; ++at) {
    const Step reply = steps_[at];
    all_do = !reply.is_reversible || strategy_.contains(reply.next) ||
             claim_.rules.is_over(reply.next) || (turns > 0 && move_within(reply.next, turns - 1));
  }
  steps_.resize(first);
  Known& known = tests_[test].value;
  if (all_do) known.enough = std::min(known.enough, std::int16_t(turns));
  if (!all_do) known.too_few = std::int16_t(turns);
  return all_do;
}

}  // namespace gamechest::certificate
