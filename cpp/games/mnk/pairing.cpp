#include "games/mnk/pairing.hpp"

namespace gamechest {
namespace {

// Gives each group of lines two cells of its own, by augmenting paths.
class Matching {
 public:
  explicit Matching(std::span<const Cells> choices) : choices_(choices) {}

  bool is_complete() {
    for (std::size_t half = 0; half < 2 * choices_.size(); ++half) {
      tried_ = 0;
      if (!find_cell(half / 2)) return false;
    }
    return true;
  }

 private:
  bool find_cell(std::size_t group) {
    if (const Cells free = choices_[group] & ~taken_) return take(std::countr_zero(free), group);
    while (const Cells untried = choices_[group] & ~tried_) {
      const int at = std::countr_zero(untried);
      tried_ |= cell(at);
      if (owners_[at] != group && find_cell(owners_[at])) return take(at, group);
    }
    return false;
  }

  bool take(int at, std::size_t group) {
    taken_ |= cell(at);
    owners_[at] = std::uint8_t(group);
    return true;
  }

  std::span<const Cells> choices_;
  Cells taken_ = 0;
  Cells tried_ = 0;
  std::array<std::uint8_t, 64> owners_;
};

}  // namespace

bool finds_pairing(const MnkLines& lines, Cells own, Cells other, const Prospects& prospects) {
  if (prospects.fewest_gaps < 2) return false;
  // Lines that overlap can share a pair, so a group keeps the gaps that all its lines have.
  std::array<Cells, 32> groups;
  const auto room = groups.begin() + std::popcount(prospects.useful) / 2;
  auto end = groups.begin();
  for (const Cells line : lines.all()) {
    const Cells gaps = line & ~own;
    if ((gaps & other) || std::popcount(gaps) > prospects.moves_left) continue;
    const auto group = std::find_if(groups.begin(), end,
                                    [&](Cells cells) { return std::popcount(cells & gaps) > 1; });
    if (group != end) {
      *group &= gaps;
    } else if (end != room) {
      *end++ = gaps;
    } else {
      return false;
    }
  }
  return Matching({groups.begin(), end}).is_complete();
}

}  // namespace gamechest
