#include "engine/engine.hpp"

#include "engine/backends/table_growth.hpp"
#include "engine/move_values.hpp"
#include "support/errors.hpp"

namespace gamechest {
namespace {

constexpr double kDefaultSearchSeconds = 10;
constexpr double kDefaultMoveSeconds = 1;

// The DTW tables of so few pieces on 32 squares, or of so few seconds, are built without a thought.
constexpr int kMostPiecesOfQuickDistances = 5;
constexpr double kQuickSeconds = 1;

// A node limit asks for the same answer every time, so it builds by the nodes and not by the clock:
// all DTW tables of `pieces` pieces for a search from at most `reach`, if they take less time.
constexpr struct {
  int pieces, reach;
} kWorthBuilding[] = {{4, 12}, {5, 8}};
constexpr double kNodesASecond = 10e6;

// The move that makes progress gets this many nodes, beside those for proving the win again.
constexpr std::int64_t kNodesToRefine = 1 << 23;

// In plies, for a line that need not end.
constexpr std::size_t kLongestDrawnLine = 40, kLongestOpenWin = 120;

// A long win takes a slice to be solved again for each move, where there are no DTW tables.
constexpr double kSecondsForLineByOutcomes = 5;

Settings sharing(Settings settings, const SharedMemory& memory) {
  settings.table_cache = memory.tables;
  return settings;
}

Backend backend_for(const NativeRules& rules, const Settings& settings, MemoryBudget& budget) {
  if (const Mnk* mnk = std::get_if<Mnk>(&rules)) return mnk_backend(*mnk, settings, budget);
  for (const auto make : {checkers_backend, national_backend, hopping_backend, fox_backend}) {
    if (auto backend = make(std::get<DraughtsRules>(rules), settings, budget)) return *backend;
  }
  throw std::invalid_argument("no backend plays this game");
}

int pieces_on(const Position& position) { return count(any_board(position).occupied()); }

}  // namespace

Engine::Engine(const NativeRules& rules, const Settings& settings,
               std::shared_ptr<SharedMemory> memory)
    : memory_(memory ? memory : std::make_shared<SharedMemory>(settings.memory)),
      settings_(sharing(settings, *memory_)),
      backend_(backend_for(rules, settings_, *memory_)) {}

// Calls `search(problem, limits)`, with the tables that suit the limits.
template <class Search>
auto Engine::searching(const Position& position, const Limits& given, Control& control,
                       Search search) {
  const Limits limits = given.or_seconds(kDefaultSearchSeconds);
  std::optional<TableGrowth> growth;
  TableStore* const store = table_store();
  if (may_build_for(position)) {
    if (!limits.nodes) growth.emplace(*store, any_board(position), settings_, control);
    for (const auto [like, reach] : kWorthBuilding) {
      const int pieces = like - store->like_pieces(0);
      if (!limits.nodes || has_own_tables(position) || pieces_on(position) > reach) continue;
      if (2 * store->seconds_to_build_up_to(pieces) >= *limits.nodes / kNodesASecond) continue;
      try {
        store->build_up_to(pieces, limits.with_time_share(0.5), control);
      } catch (const TableError&) {
        // The search can do without tables that don't fit.
      }
    }
  }
  control.begin("searching", limits);
  return search(Problem{position, {}, growth ? &*growth : nullptr}, limits);
}

Answer Engine::solve(const Position& position, const Limits& given, Control& control) {
  std::optional<Answer> known;
  const auto read = [&] { return (known = tables().recall(position)).has_value(); };
  if (read()) return *known;
  if (given.is_unlimited() && !given.prove && (known = outcome_first(position, control)))
    return *known;
  if (build_distances(position, given, control, read)) return *known;
  return searching(position, given, control, [&](const Problem& problem, const Limits& limits) {
    return prove_within(*backend_.prover, problem, limits, control);
  });
}

Answer Engine::decide(const Position& position, std::optional<search::ProofOrder::Claim> claim,
                      const Limits& limits, Control& control) {
  if (const auto known = tables().recall(position)) return *known;
  std::optional<TableGrowth> growth;
  if (may_build_for(position)) {
    growth.emplace(*table_store(), any_board(position), settings_, control);
    growth->forgo_restricted_games();  // No certificate could be made of them.
  }
  const search::ProofOrder order{
      .wants_move = false, .wants_distance = false, .wants_only_bounds = true, .claim = claim};
  control.begin("searching", limits);
  return prove_within(*backend_.prover, {position, order, growth ? &*growth : nullptr}, limits,
                      control);
}

std::optional<Answer> Engine::refine(const Position& position, Answer::Pending pending,
                                     std::int64_t nodes, Control& control) {
  std::optional<Answer> known;
  const auto read = [&] { return (known = tables().recall(position)).has_value(); };
  try {
    if (read() || (pending == Answer::kDistance && build_distances(position, {}, control, read)))
      return known;
  } catch (const TableError&) {
    // The distance is then not established, but there is still a move to give.
  }
  const Limits limits{.nodes = kNodesToRefine + 2 * nodes};
  control.begin("searching", limits);
  // Without conversions, the distance is the only measure of progress.
  known = prove_within(*backend_.prover, {position, {.wants_distance = !table_store()}}, limits,
                       control);
  return known->outcome ? known : std::nullopt;
}

std::vector<Answer> Engine::analyse(const Position& position, const Limits& given,
                                    Control& control) {
  std::optional<std::vector<Answer>> known;
  const auto read = [&] { return (known = tables().recall_moves(position)).has_value(); };
  if (read() || build_distances(position, given, control, read)) return *known;
  return searching(position, given, control, [&](const Problem& problem, const Limits& limits) {
    return prove_each_move(backend_, problem, limits, control);
  });
}

Answer Engine::play(const Situation& situation, const Limits& given, Control& control) {
  if (backend_.referee->moves(situation.position).empty())
    throw IllegalMoveError("the game is over");
  if (given.is_unlimited() && backend_.player) backend_.player->prepare(control);
  const Limits limits = given.or_seconds(kDefaultMoveSeconds);
  control.begin("searching", limits);
  return choose_move(backend_, situation, limits, control);
}

Analysis Engine::analysis(Situation situation, std::vector<Action> moves, int lines,
                          const Limits& limits) {
  return {backend_, std::move(situation), std::move(moves), lines,
          limits.or_seconds(kDefaultSearchSeconds)};
}

std::vector<Action> Engine::whole_line(Position position, std::vector<Action> line,
                                       bool from_tables, Control& control) {
  std::vector<Position> seen;
  const auto play = [&](Action move) {
    position = backend_.referee->after(seen.emplace_back(position), move);
  };
  std::ranges::for_each(line, play);
  if (!from_tables) seen.clear();

  const Limits by_outcomes{.deadline = seconds_from_now(kSecondsForLineByOutcomes)};
  while (!std::ranges::count(seen, position)) {
    std::optional<Answer> known;
    const auto read = [&] { return (known = tables().recall(position)).has_value(); };
    // A file may have gone since the answer was read from the DTW tables.
    if (!read() && from_tables) build_distances(position, {}, control, read);
    from_tables = known.has_value();
    if (const auto value = tables().probe(position); value && value->plies < 0) {
      if (seen.size() >= (value->outcome == Outcome::kDraw ? kLongestDrawnLine : kLongestOpenWin))
        break;
    }
    const Control::Deadline deadline(control, by_outcomes);
    const std::vector<Action> next =
        known ? known->line : backend_.prover->sequel(position, control);
    if (next.empty()) break;
    for (const Action move : next) play(line.emplace_back(move));
  }
  return line;
}

Learner& Engine::learner() {
  if (!backend_.learner) throw std::invalid_argument("this game has no learned evaluation");
  return *backend_.learner;
}

void Engine::release_memory() {
  backend_.prover->forget();
  if (table_store()) table_store()->release_memory();
}

bool Engine::may_build_for(const Position& position) {
  return table_store() && settings_.build && !tables().probe(position);
}

// Whether the position's DTW tables are built unasked.
bool Engine::has_own_tables(const Position& position) {
  return table_store() && settings_.build &&
         pieces_on(position) <= table_store()->most_built_unasked();
}

// As `TableStore::build_for`, if the position has its own tables and they fit in the limits.
bool Engine::build_distances(const Position& position, const Limits& limits, Control& control,
                             const std::function<bool()>& read) {
  if (!has_own_tables(position) || limits.nodes == 0) return false;
  TableStore& store = *table_store();
  const AnyBoard board = any_board(position);
  if (limits.is_unlimited()) return store.build_for(board, limits, control, read);

  const double needed = store.seconds_to_build_for(board, limits.with_time_share(0.5), control);
  if (limits.nodes && needed > std::max(*limits.nodes / kNodesASecond, kQuickSeconds)) return false;
  if (limits.deadline && needed > *limits.seconds_left() * 0.8) return false;
  try {
    return store.build_for(board, limits.with_time_share(0.9), control, read);
  } catch (const TableError&) {
    return false;
  }
}

// WDL tables take a fraction of the time, and a draw needs nothing more. Nothing if the position's
// DTW tables are quick to build, are not its own, or were asked for by their number of pieces.
std::optional<Answer> Engine::outcome_first(const Position& position, Control& control) {
  const bool are_asked_for = settings_.pieces_built_unasked >= settings_.table_pieces;
  if (!has_own_tables(position) ||
      table_store()->like_pieces(pieces_on(position)) <= kMostPiecesOfQuickDistances ||
      are_asked_for)
    return std::nullopt;
  TableStore& store = *table_store();
  const AnyBoard board = any_board(position);
  const Limits limits = Limits{}.or_seconds(kDefaultSearchSeconds);
  if (!tables().probe(position)) {
    if (store.seconds_to_build_for(board, {}, control) <= kQuickSeconds) return std::nullopt;
    try {
      store.build_outcomes_for({store.slice_of(board)}, limits.with_time_share(0.8), control);
    } catch (const TableError&) {
      // The search can do without.
    }
  }
  const auto value = tables().probe(position);
  const bool is_draw = value && value->outcome == Outcome::kDraw;
  control.begin("searching", limits);
  Answer answer =
      prove_within(*backend_.prover, {position, {.wants_move = is_draw, .wants_distance = false}},
                   limits, control);
  if (answer.outcome && !is_draw) answer.pending = Answer::kDistance;
  return answer;
}

}  // namespace gamechest
