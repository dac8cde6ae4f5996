#include "games/mnk/goban/attacker_sets.hpp"

#include "games/mnk/lines.hpp"

namespace gamechest {

AttackerSets::AttackerSets(const Mnk& rules)
    : rules_(rules),
      mirrors_(rules),
      nearness_(count_ranks(rules.markers(), rules.cells())),
      tops_(rules.cells()) {
  const int inmost = widest_moment(false) / 2 - kDistrictSide / 2;
  for (int y = 0; y <= widest_moment(false) / 2; y += kDistrictSide) {
    for (int x = 0; x <= y; x += kDistrictSide) middles_.push_back({inmost - x, inmost - y});
  }
  for (auto& bins : bins_) bins.resize(Moment::kSpan * Moment::kSpan);
  const MnkLines lines(rules);
  for (const Cells line : lines.all()) reach(line, 0);
}

// A place and a nearness for each rank, and the sets at home twice over.
std::size_t AttackerSets::bytes_for(const Mnk& rules) {
  return std::size_t{9} * count_ranks(rules.markers(), rules.cells());
}

int AttackerSets::widest_moment(bool is_placing) const {
  return (rules_.markers() - is_placing) * (rules_.rows() - 1);
}

MoveList<AttackerSets::Home, 8> AttackerSets::homes(Moment moment, bool is_placing) const {
  MoveList<Home, 8> all;
  const int widest = widest_moment(is_placing);
  for (int mirror = 0; mirror < mirrors_.size(); ++mirror) {
    int x = mirror & 1 ? widest - moment.x : moment.x;
    int y = mirror & 2 ? widest - moment.y : moment.y;
    if (mirror & 4) std::swap(x, y);
    if (y < 0 || y > x || x > widest / 2) continue;
    const int across = (widest / 2 - x) / kDistrictSide, down = (widest / 2 - y) / kDistrictSide;
    all.push({mirror, {x, y}, down * (down + 1) / 2 + across});
  }
  return all;
}

bool AttackerSets::list_more() {
  constexpr std::size_t kExpansions = 8192;
  if (expanded_ < reached_.size()) {
    for (const auto end = std::min(expanded_ + kExpansions, reached_.size()); expanded_ < end;) {
      const Cells set = reached_[expanded_].first;
      const int steps = reached_[expanded_++].second + 1;
      rules_.for_each_move(set, rules_.cells() & ~set,
                           [&](MnkMove move) { reach(set ^ move.touched(), steps); });
    }
  } else if (tops_) {
    const Cells top = lowest_cell(tops_), below = rules_.cells() & (top - 1);
    tops_ ^= top;
    for_each_set(rules_.markers() - 1, below, top, [&](Cells set) { bin(set, 0); });
    for_each_set(rules_.markers() - 2, below, top, [&](Cells set) { bin(set, kPlacingTier); });
  } else {
    nearness_ = decltype(nearness_)();
    reached_ = decltype(reached_)();
    number(numbered_++);
  }
  return numbered_ == kTiers;
}

void AttackerSets::reach(Cells set, int steps) {
  if (nearness_[rank_of(set)]) return;
  const int nearness = kMovingTiers - 1 - std::max(steps - kNearestSteps, 0);
  for (const Cells image : mirrors_.images(set)) nearness_[rank_of(image)] = nearness;
  if (nearness > 1) reached_.emplace_back(set, steps);
}

void AttackerSets::bin(Cells set, int tier) {
  const Moment moment = Moment::of_all(set);
  if (moment.y > moment.x || moment.x > widest_moment(tier == kPlacingTier) / 2) return;
  if (tier != kPlacingTier)
    tier = std::min(kMovingTiers - 1 - nearness_[rank_of(set)], moment.y / kDistrictSide);
  bins_[tier][moment.number()].push_back(set);
}

void AttackerSets::number(int number) {
  const bool is_placing = number == kPlacingTier;
  std::vector<Place>& places = places_[is_placing];
  places.resize(count_ranks(rules_.markers() - is_placing, rules_.cells()));
  const auto bins = std::move(bins_[number]);
  Tier& tier = tiers_[number];
  for (int district = 0; district < districts(); ++district) {
    tier.starts.push_back(std::uint32_t(tier.sets.size()));
    for (const std::vector<Cells>& sets : bins) {
      if (sets.empty() || homes(Moment::of_all(sets[0]), is_placing)[0].district != district)
        continue;
      for (const Cells set : sets) {
        places[rank_of(set)] = {std::uint32_t(number), std::uint32_t(tier.sets.size())};
        tier.sets.push_back(set);
      }
    }
  }
  tier.starts.push_back(std::uint32_t(tier.sets.size()));
}

}  // namespace gamechest
