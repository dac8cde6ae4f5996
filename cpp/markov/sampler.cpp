#include "markov/sampler.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "support/random.hpp"

namespace gamechest {
namespace {

constexpr std::uint32_t kKindMask = (1u << kStepKindBits) - 1;

void require(bool holds) {
  if (!holds) throw std::invalid_argument("the arrays do not describe a chain");
}

}  // namespace

MarkovSampler::MarkovSampler(std::span<const std::int64_t> starts,
                             std::span<const std::uint32_t> steps,
                             std::span<const double> chances) {
  require(!starts.empty() && starts.front() == 0 && std::is_sorted(starts.begin(), starts.end()));
  require(starts.back() == std::ssize(steps) && steps.size() == chances.size());
  const std::size_t nodes = starts.size() - 1;
  for (std::size_t node = 0; node < nodes; ++node) {
    width_ = std::max<std::size_t>(width_, starts[node + 1] - starts[node]);
    is_end_.push_back(starts[node + 1] == starts[node]);
  }
  for (const std::uint32_t step : steps) {
    const std::size_t node = step >> kStepKindBits;
    require(node < nodes && is_end_[node] == ((step & kKindMask) >= kFinish));
  }
  slots_.resize(nodes * width_);
  for (std::size_t node = 0; node < nodes; ++node) {
    const std::size_t first = starts[node], count = starts[node + 1] - starts[node];
    if (count) fill_slots(node, steps.subspan(first, count), chances.subspan(first, count));
  }
}

void MarkovSampler::fill_slots(std::size_t node, std::span<const std::uint32_t> steps,
                               std::span<const double> chances) {
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  Slot* const slots = &slots_[node * width_];
  std::vector<double> load(width_);
  std::vector<std::size_t> light, heavy;
  for (std::size_t at = 0; at < width_; ++at) {
    const std::uint32_t step = steps[std::min(at, steps.size() - 1)];
    slots[at] = {0, {step, step}};
    if (at < steps.size()) load[at] = chances[at] / total * static_cast<double>(width_);
    require(load[at] >= 0);
    (load[at] < 1 ? light : heavy).push_back(at);
  }
  while (!light.empty() && !heavy.empty()) {
    const std::size_t taker = light.back(), giver = heavy.back();
    light.pop_back();
    slots[taker].cut = static_cast<std::uint32_t>(std::max(load[taker], 0.0) * 0x1p32);
    slots[taker].step[1] = slots[giver].step[0];
    load[giver] -= 1 - load[taker];
    if (load[giver] < 1) {
      heavy.pop_back();
      light.push_back(giver);
    }
  }
}

void MarkovSampler::play(const Race& race, std::uint64_t seed, std::span<std::uint32_t> ends,
                         std::span<std::int32_t> plies, const Control& control) const {
  const std::size_t walkers = race.from.size();
  require(ends.size() == plies.size() * walkers);
  std::vector<std::size_t> starters, running;
  for (std::size_t walker = 0; walker < walkers; ++walker) {
    require(race.from[walker] < is_end_.size());
    if (!is_end_[race.from[walker]]) starters.push_back(walker);
  }
  SplitMix64 random(seed);
  const std::size_t fewest = race.last_loses ? 2 : 1;
  for (std::size_t game = 0; game < plies.size(); ++game) {
    control.throw_if_stopped();
    std::uint32_t* const nodes = ends.data() + game * walkers;
    std::copy(race.from.begin(), race.from.end(), nodes);
    running = starters;
    std::int32_t played = 0;
    std::size_t turn = 0, left = running.size();
    while (left >= fewest && played < race.most_plies) {
      std::uint32_t& node = nodes[running[turn]];
      const std::uint64_t bits = random.next();
      const Slot& slot = slots_[node * width_ + ((bits >> 32) * width_ >> 32)];
      const std::uint32_t step = slot.step[static_cast<std::uint32_t>(bits) >= slot.cut];
      const std::uint32_t kind = step & kKindMask;
      node = step >> kStepKindBits;
      played += kind != kRest;
      if (kind < kFinish) {
        turn += kind != kAgain;
      } else if (kind == kFinish && !race.last_loses) {
        break;
      } else {
        running.erase(running.begin() + static_cast<std::ptrdiff_t>(turn));
        --left;
      }
      turn = turn == left ? 0 : turn;
    }
    plies[game] = played;
  }
}

}  // namespace gamechest
