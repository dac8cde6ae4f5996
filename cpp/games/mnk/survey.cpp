#include "games/mnk/survey.hpp"

namespace gamechest {

Prospects prospects_of(const MnkLines& lines, Cells own, Cells others, int moves_left) {
  Prospects found{.moves_left = moves_left, .fewest_gaps = Prospects::kEndless};
  int fewest_if_unblocked = Prospects::kEndless;
  for (const Cells line : lines.all()) {
    const Cells gaps = line & ~own;
    const int size = std::popcount(gaps);
    fewest_if_unblocked = std::min(fewest_if_unblocked, size);
    if ((gaps & others) || size > moves_left) continue;
    found.fewest_gaps = std::min(found.fewest_gaps, size);
    found.potential += Prospects::kWhole >> size;
    found.worth += MnkLines::worth(size);
    found.useful |= gaps;
    found.forcing |= size == 2 ? gaps : 0;
    if (size == 1 && lines.can_fill(line, own)) found.winning |= gaps;
  }
  if (moves_left == Prospects::kEndless) found.fewest_gaps = fewest_if_unblocked;
  return found;
}

MnkSurvey survey_of(const MnkDuel& game, const MnkLines& lines, const MnkDuel::State& state) {
  const auto moves_left = [&](Cells marks, int turns) {
    if (!game.is_finite()) return Prospects::kEndless;
    return std::min(game.rules.markers() - std::popcount(marks), turns);
  };
  const int empty = std::popcount(game.empty(state));
  MnkSurvey survey{
      state, false,
      prospects_of(lines, state.own, state.other, moves_left(state.own, (empty + 1) / 2)),
      prospects_of(lines, state.other, state.own, moves_left(state.other, empty / 2))};
  survey.is_over = survey.other.fewest_gaps == 0 || survey.own.moves_left == 0;
  return survey;
}

Cells answers_to_forks(const MnkDuel& game, const MnkLines& lines, const MnkSurvey& survey) {
  constexpr Cells kAnywhere = ~Cells{0};
  const auto own = survey.state.own, other = survey.state.other;
  const bool markers_move = !game.is_finite();
  if (!survey.other.forcing) return kAnywhere;
  if (markers_move && game.rules.after_placing() != AfterPlacing::kLift) return kAnywhere;

  // For each forcing cell, the threats that a mark there makes and the lines that they lie in.
  std::array<Cells, 64> threats, involved;
  for_each_cell(survey.other.forcing, [&](int at) { threats[at] = involved[at] = 0; });
  Cells counterplay = survey.own.forcing;
  for (const Cells line : lines.all()) {
    // A lifted marker can unblock a line, so then the mover's blocked lines count too.
    if (const int lacking = std::popcount(line & ~own); markers_move && lacking <= 2) {
      if (lacking < 2) return kAnywhere;
      counterplay |= line;
    }
    const Cells gaps = line & ~other;
    if (std::popcount(gaps) != 2 || (gaps & own)) continue;
    for_each_cell(gaps, [&](int at) {
      threats[at] |= gaps ^ cell(at);
      involved[at] |= line;
    });
  }
  Cells spoilers = kAnywhere;
  for_each_cell(survey.other.forcing, [&](int at) {
    const int size = std::popcount(threats[at]);
    const bool has_marker = game.rules.is_placing(other) || (other & ~involved[at]);
    if (size >= 2 && has_marker) spoilers &= cell(at) | (size == 2 ? threats[at] : 0);
  });
  return spoilers | counterplay;
}

}  // namespace gamechest
