#include "engine/engine.hpp"

#include <cmath>

#include "engine/backends/backends.hpp"
#include "engine/move_values.hpp"
#include "engine/proving.hpp"
#include "support/errors.hpp"
#include "tablebase/table_store.hpp"

namespace gamechest {
namespace {

constexpr double kDefaultSearchSeconds = 10;
constexpr double kDefaultMoveSeconds = 1;

// All tables of `pieces` pieces are worth building for a search from at most `reach`.
constexpr struct {
  int pieces, reach;
} kWorthBuilding[] = {{4, 12}, {5, 8}};
constexpr double kSmallTablesShare = 0.5;

// A node limit bounds building too, by the time that so many nodes would take.
constexpr double kNodesASecond = 10e6;
constexpr double kLeastSecondsForNodes = 1;

// In plies, for a line that need not end.
constexpr std::size_t kLongestDrawnLine = 40, kLongestOpenWin = 120;

// A long win takes a slice to be solved again for each move, where there are no DTW tables.
constexpr double kSecondsForLineByOutcomes = 5;

std::unique_ptr<Backend> backend_for(const NativeRules& rules, const Settings& settings) {
  if (const Mnk* mnk = std::get_if<Mnk>(&rules)) return mnk_backend(*mnk, settings);
  for (const auto make : {checkers_backend, hopping_backend, fox_backend}) {
    if (auto backend = make(std::get<DraughtsRules>(rules), settings)) return backend;
  }
  throw std::invalid_argument("no backend plays this game");
}

int pieces_on(const Position& position) { return count(std::get<Board>(position).occupied()); }

}  // namespace

Engine::Engine(const NativeRules& rules, const Settings& settings)
    : settings_(settings), backend_(backend_for(rules, settings)) {}

Answer Engine::solve(const Position& position, const Limits& given, Control& control) {
  std::optional<Answer> known;
  const auto read = [&] { return (known = recall(position)).has_value(); };
  if (read() || build_own_tables(position, given, control, read)) return *known;

  const Limits limits = given.or_seconds(kDefaultSearchSeconds);
  if (builds_for_proof(position, limits)) {
    Answer answer;
    prove_by_building(*backend_, std::get<Board>(position), settings_, limits, control,
                      [&](const Limits& part) {
                        Answer found = search(position, part, control);
                        if (answer.nodes) *found.nodes += *answer.nodes;
                        if (found.score || !answer.score) answer = std::move(found);
                        OpenClaims open;
                        open.include(answer);
                        return open;
                      });
    return answer;
  }
  for (const auto [pieces, seconds] : small_tables_for(position, limits)) {
    // Many positions are settled in less time than the tables would take.
    if (!limits.nodes) {
      const Answer first_try = search(position, limits.with_time_share(1, seconds / 2), control);
      if (first_try.distance || first_try.outcome == Outcome::kDraw) return first_try;
      if (first_try.outcome) break;
    }
    build_small_tables(pieces, limits, control);
  }
  Answer answer = search(position, limits, control);
  backend_->add_equal_moves(position, limits, answer);
  return answer;
}

std::vector<Answer> Engine::analyse(const Position& position, const Limits& given,
                                    Control& control) {
  std::optional<std::vector<Answer>> known;
  const auto read = [&] { return (known = recall_moves(position)).has_value(); };
  if (read() || build_own_tables(position, given, control, read)) return *known;

  const Limits limits = given.or_seconds(kDefaultSearchSeconds);
  if (builds_for_proof(position, limits)) {
    std::vector<Answer> answers;
    prove_by_building(
        *backend_, std::get<Board>(position), settings_, limits, control, [&](const Limits& part) {
          control.begin("searching", part);
          answers = prove_each_move(*backend_, position, part, control, std::move(answers));
          OpenClaims open;
          for (const Answer& each : answers) open.include(each);
          return open;
        });
    return answers;
  }
  for (const auto [pieces, seconds] : small_tables_for(position, limits)) {
    build_small_tables(pieces, limits, control);
  }
  control.begin("searching", limits);
  return prove_each_move(*backend_, position, limits, control);
}

std::optional<std::vector<Answer>> Engine::recall_moves(const Position& position) {
  if (table_store() || !has_tables()) return recall_each_move(*backend_, position);
  // A table that is kept in memory holds every position or none, so no move will be searched.
  Control control;
  if (!probe(position)) return std::nullopt;
  return prove_each_move(*backend_, position, {}, control);
}

Answer Engine::play(const Situation& situation, const Limits& given, Control& control) {
  if (backend_->moves(situation.position).empty()) throw IllegalMoveError("the game is over");
  const Limits limits = given.or_seconds(kDefaultMoveSeconds);
  control.begin("searching", limits);
  return choose_move(*backend_, situation, limits, control);
}

Analysis Engine::analysis(Situation situation, std::vector<Action> moves, int lines,
                          const Limits& limits) {
  return {*backend_, std::move(situation), std::move(moves), lines,
          limits.or_seconds(kDefaultSearchSeconds)};
}

std::vector<Action> Engine::whole_line(Position position, std::vector<Action> line,
                                       bool from_tables, Control& control) {
  std::vector<Position> seen;
  for (const Action move : line) position = backend_->after(seen.emplace_back(position), move);
  for (const Action move : backend_->sequel(position)) line.push_back(move);
  if (!from_tables) seen.clear();

  const Limits by_outcomes{.deadline = seconds_from_now(kSecondsForLineByOutcomes)};
  while (has_tables() && !std::ranges::count(seen, position)) {
    std::optional<Answer> next;
    const auto read = [&] { return (next = recall(position)).has_value(); };
    // A file may have gone since the answer was read from the DTW tables.
    if (!read() && from_tables && table_store() &&
        pieces_on(position) <= settings_.most_built_unasked()) {
      table_store()->build_for(std::get<Board>(position), {}, control, read);
    }
    from_tables = next.has_value();
    if (const auto value = next ? std::nullopt : probe(position)) {
      const Control::Deadline deadline(control, by_outcomes);
      const std::optional<Action> move = backend_->move_by_outcomes(position, control);
      if (move) next = Answer::of_table("", *value, {*move});
    }
    if (!next || next->line.empty()) break;
    const bool is_draw = next->outcome == Outcome::kDraw;
    if (!next->distance && seen.size() >= (is_draw ? kLongestDrawnLine : kLongestOpenWin)) break;
    position = backend_->after(seen.emplace_back(position), line.emplace_back(next->line[0]));
  }
  return line;
}

void Engine::build(int pieces, Metric metric, Control& control) {
  if (!table_store()) throw std::invalid_argument("this game has no endgame tables");
  table_store()->build(metric, table_store()->up_to(pieces), true, control);
}

void Engine::release_memory() {
  backend_->forget_searches();
  if (table_store()) table_store()->release_memory();
}

// A node limit asks for the same answer every time, and what is built depends on the clock.
bool Engine::builds_for_proof(const Position& position, const Limits& limits) {
  return limits.prove && !limits.nodes && table_store() && !probe(position);
}

// As `TableStore::build_for`, or as much of that as the limits allow.
bool Engine::build_own_tables(const Position& position, const Limits& limits, Control& control,
                              const std::function<bool()>& read) {
  TableStore* const store = table_store();
  if (!store || pieces_on(position) > settings_.most_built_unasked() || limits.nodes == 0)
    return false;
  const Board& board = std::get<Board>(position);
  const auto build_within = [&](const Limits& part) {
    if (backend_->search_memory() > settings_.memory / 8) backend_->forget_searches();
    return store->build_for(board, part, control, read);
  };
  if (limits.is_unlimited()) return build_within(limits);

  const double needed = store->seconds_to_build_for(board, limits.with_time_share(0.5), control);
  if (limits.nodes && needed > std::max(*limits.nodes / kNodesASecond, kLeastSecondsForNodes)) {
    return false;
  }
  // A build that won't finish still helps the search, and a later call carries on from it.
  const bool may_finish = !limits.deadline || needed < 1.5 * *limits.seconds_left();
  try {
    return build_within(limits.with_time_share(may_finish ? 0.9 : 0.5));
  } catch (const TableError&) {
    return false;
  }
}

std::vector<Engine::SmallTables> Engine::small_tables_for(const Position& position,
                                                          const Limits& limits) {
  std::vector<SmallTables> worth_building;
  TableStore* const store = table_store();
  if (!store || pieces_on(position) <= settings_.most_built_unasked() || probe(position))
    return worth_building;
  double allowed = limits.seconds_left().value_or(HUGE_VAL);
  if (limits.nodes) allowed = std::min(allowed, *limits.nodes / kNodesASecond);
  for (const auto [pieces, reach] : kWorthBuilding) {
    if (pieces_on(position) > reach) continue;
    const double seconds = store->seconds_to_build_up_to(pieces);
    if (seconds > 0 && seconds < allowed * kSmallTablesShare) {
      worth_building.push_back({pieces, seconds});
    }
  }
  return worth_building;
}

void Engine::build_small_tables(int pieces, const Limits& limits, Control& control) {
  try {
    table_store()->build_up_to(pieces, limits.with_time_share(0.7), control);
  } catch (const TableError&) {
    // The search can do without tables that don't fit.
  }
}

Answer Engine::search(const Position& position, const Limits& limits, Control& control) {
  control.begin("searching", limits);
  return prove_within(*backend_, position, limits, control);
}

}  // namespace gamechest
