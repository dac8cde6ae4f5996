#include "games/mnk/goban/lift_defence.hpp"

#include <utility>

#include "games/mnk/goban/ranks.hpp"
#include "support/parallel.hpp"

namespace gamechest {
namespace {

bool are_several(Cells cells) { return cells & (cells - 1); }

}  // namespace

// A central cell has two such partners, so the attacker can't take them away in time. Two posts
// side by side in the centre are not enough, and it can always prevent two on a diagonal.
LiftDefence::LiftDefence(const Mnk& rules, MemoryShare memory)
    : GobanDefence(rules, kLastPlacingButOne),
      most_bytes_(memory.bytes),
      allowance_(memory.budget) {
  const Cells first = cell(9 * (rules.rows() / 2 - 1));
  centre_ = first * 0x303;
  posts_ = first | first << 17;
  images_of_posts_ = mirrors_.images(posts_);
}

LiftDefence::Sequels LiftDefence::sequels_of(Cells attacker) const {
  Sequels sequels;
  const auto add = [&](std::uint32_t rank) {
    if (const std::uint32_t number = numbers_[rank]) sequels.push(&guards_[number - 1]);
  };
  if (rules_.is_placing(attacker)) return add(rank_of(attacker)), sequels;
  // Lifting the next marker instead changes one term of the rank.
  int lifted = std::countr_zero(attacker), size = 0;
  std::uint32_t rank = rank_of(attacker ^ cell(lifted));
  add(rank);
  for_each_cell(attacker ^ cell(lifted), [&](int next) {
    ++size;
    add(rank += kChoose[lifted][size] - kChoose[next][size]);
    lifted = next;
  });
  return sequels;
}

// Threads look at each move from some bases, and only then are guards dropped.
std::optional<std::int64_t> LiftDefence::take_a_step(int threads) {
  constexpr std::int64_t kNodesOfABase = 8;
  constexpr std::size_t kMostAdded = 60 * 4, kFirstAdded = 2048;  // For one base, and by `begin`.
  const std::size_t count =
      std::min<std::size_t>(changed_.size(), kMostNodesOfAStep / kNodesOfABase * threads);
  const std::size_t ranks = count_ranks(rules_.markers() - 1, rules_.cells());
  const auto has_room = [&](std::size_t added) {
    const std::size_t bytes =
        ranks * sizeof(std::uint32_t) + ((guards_.size() + added) / kFirstAdded + 1) * kFirstAdded *
                                            (sizeof(Guards) + sizeof(Pairs));
    return bytes <= most_bytes_ && allowance_.grow_to(bytes);
  };
  if (numbers_.empty()) {
    if (!has_room(0)) return std::nullopt;
    numbers_.resize(ranks);
    begin();
    return kNodesOfABase;
  }

  for (std::size_t index = 0; index < count; ++index)
    guards_[numbers_[rank_of(changed_[index])] - 1].is_queued = false;
  std::vector<std::vector<Failure>> failures(count);
  parallel_for(count, threads, [&](std::size_t index, int) {
    const Cells base = changed_[index];
    for_each_cell(rules_.cells() & ~base & ~posts_,
                  [&](int at) { check(base | cell(at), failures[index]); });
  });
  for (const std::vector<Failure>& found : failures) {
    if (!has_room(kMostAdded)) return std::nullopt;
    for (const auto& [attacker, pairs] : found) {
      for (Cells rest = attacker; rest; rest &= rest - 1) drop(attacker ^ lowest_cell(rest), pairs);
    }
    changed_.pop_front();
  }
  return kNodesOfABase * count;
}

// Every pair is a guard until it is shown not to be, first by a row.
void LiftDefence::begin() {
  for (const Cells line : lines_.all()) {
    if (line & posts_) continue;
    Pairs elsewhere{};
    for_each_cell(~line, [&](int at) { elsewhere[at] = ~line; });
    for_each_cell(line, [&](int last) { drop(line ^ cell(last), elsewhere); });
  }
}

// An answer that one marker of the pair has by itself is enough: with the spare on it, the other is
// free to move.
void LiftDefence::check(Cells attacker, std::vector<Failure>& failures) const {
  const Cells free = rules_.cells() & ~attacker & ~posts_;
  const Sequels sequels = sequels_of(attacker);
  Cells alone = free;
  for (const Guards* guards : sequels) {
    if (guards->is_queued) return;  // Its turn will bring these markers up again.
    alone &= guards->alone;
  }
  if (alone || rules_.has_row(attacker)) return;

  Pairs answers;
  answers.fill(free);
  for (const Guards* guards : sequels) {
    for (int at = 0; at < 64; ++at) answers[at] &= (*guards->partners)[at];
  }
  Cells doubtful = 0;
  for (int at = 0; at < 64; ++at) doubtful |= Cells{!answers[at]} << at;
  const Pairs pairs = unanswered(sequels, free, doubtful & free);
  if (std::ranges::any_of(pairs, std::identity())) failures.push_back({attacker, pairs});
}

LiftDefence::Pairs LiftDefence::unanswered(const Sequels& sequels, Cells free,
                                           Cells doubtful) const {
  // Where a third marker gives every sequel a guard.
  const auto answers = [&](int first, int second) {
    Cells cells = free & ~cell(first) & ~cell(second);
    for (const Guards* guards : sequels) {
      const Pairs& partners = *guards->partners;
      cells &= partners[first] & cell(second) ? free : partners[first] | partners[second];
    }
    return cells;
  };

  // The spare goes to an answer. If it is on the only one, another marker must be free to move. So
  // two markers with several answers hold, and so does either of them with one of those answers.
  Pairs pairs{}, held{};
  Cells later = doubtful;
  for_each_cell(doubtful, [&](int first) {
    // The sequels are also the bases that lead here, and only their guards matter.
    Cells seconds = sequels.size() < rules_.markers() ? free : 0;
    for (const Guards* guards : sequels) seconds |= (*guards->partners)[first];
    for (seconds &= later ^= cell(first); (seconds &= ~held[first]);) {
      const int second = std::countr_zero(seconds);
      seconds ^= cell(second);
      const Cells cells = answers(first, second);
      if (are_several(cells)) {
        held[first] |= cells;
        held[second] |= cells;
        continue;
      }
      const int only = std::countr_zero(cells);
      if (cells && (are_several(answers(first, only)) || are_several(answers(second, only))))
        continue;
      pairs[first] |= cell(second);
      pairs[second] |= cell(first);
    }
  });
  return pairs;
}

void LiftDefence::drop(Cells base, const Pairs& pairs) {
  std::uint32_t& number = numbers_[rank_of(base)];
  if (!number) {
    const Cells free = rules_.cells() & ~base & ~posts_;
    Pairs& all = *guards_.emplace_back(Guards{std::make_unique<Pairs>(), free, false}).partners;
    for_each_cell(free, [&](int at) { all[at] = free ^ cell(at); });
    number = std::uint32_t(guards_.size());
  }
  Guards& guards = guards_[number - 1];
  Pairs& partners = *guards.partners;
  Cells lost = 0;
  for (int at = 0; at < 64; ++at) {
    lost |= partners[at] & pairs[at];
    partners[at] &= ~pairs[at];
  }
  guards.alone &= ~lost;
  if (lost && !std::exchange(guards.is_queued, true)) changed_.push_back(base);
}

// Two of the markers must be posts, and the others have a guard for each sequel.
std::optional<int> LiftDefence::first_guarded(Cells attacker, Cells defender,
                                              std::span<const Cells> changes) const {
  std::array<std::optional<Sequels>, 8> sequels;
  for (int index = 0; index < std::ssize(changes); ++index) {
    if (changes[index] & attacker) continue;
    const Cells markers = defender ^ changes[index];
    for (int mirror = 0; mirror < mirrors_.size(); ++mirror) {
      if (images_of_posts_[mirror] & ~markers) continue;
      if (!rules_.is_placing(attacker) && rules_.has_row(attacker)) return std::nullopt;
      const int back = Mirrors::inverse(mirror);
      const Cells others = mirrors_.image(back, markers) ^ posts_;
      const auto has_guard = [&](const Guards* guards) {
        Cells partners = 0;
        for_each_cell(others, [&](int at) { partners |= (*guards->partners)[at]; });
        return partners & others;
      };
      if (!sequels[mirror]) sequels[mirror] = sequels_of(mirrors_.image(back, attacker));
      if (std::ranges::all_of(*sequels[mirror], has_guard)) return index;
    }
  }
  return std::nullopt;
}

GobanDefence::Placings LiftDefence::placings(Cells attacker, Cells defender) const {
  const Cells empty = rules_.cells() & ~attacker & ~defender;
  Cells wanted = 0;
  for (const Cells posts : images_of_posts_) {
    if (posts & defender) wanted |= posts & ~defender ? posts & empty : empty;
  }
  Placings cells;
  for_each_cell(wanted ? wanted : centre_ & empty, [&](int at) { cells.push(std::uint8_t(at)); });
  return cells;
}

}  // namespace gamechest
