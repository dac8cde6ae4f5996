// Drives the Engine with no Python, on several threads. It is also the program that ThreadSanitizer
// runs, since that can't be loaded into a Python that was built without it.
#include <chrono>
#include <future>
#include <iostream>
#include <thread>

#include "engine/engine.hpp"
#include "expect.hpp"
#include "games/draughts/notation/fen.hpp"
#include "games/perft.hpp"
#include "missing_slices.hpp"
#include "shared_store.hpp"

namespace gamechest {
namespace {

namespace fs = std::filesystem;

constexpr int kThreads = 4;
constexpr int kPieces = 4;
constexpr std::size_t kMemory = 64 << 20;

Board checkers(std::string_view fen) {
  return board_on<Squares32>(read_fen(AmericanCheckers{}, fen));
}

void count_moves() {
  const Board start = checkers("B:W21-32:B1-12");
  expect(perft(AmericanCheckers{}, start, 8, kThreads, Control()) == 845'931, "perft");
}

void solve_first_position(const fs::path& cache) {
  Engine engine(AmericanCheckers{}, {.cache = cache.string()});
  const Board board = checkers("W:WK19,K23:B12,K28");
  Control control;
  const Answer answer = engine.solve(board, {}, control);
  expect(answer.outcome == Outcome::kWin && answer.distance == 61, "First Position is a win in 61");
  expect(engine.whole_line(board, answer.line, answer.goes_on_in_tables(), control).size() == 61,
         "and its line is that long");
}

void stop_a_build(Engine& engine) {
  Control control;
  std::thread watcher([&] {
    while (control.done == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    control.stop = true;
  });
  bool stopped = false;
  try {
    engine.table_store()->build(Metric::kDtw, engine.table_store()->up_to(kPieces), true, control);
  } catch (const Stopped&) {
    stopped = true;
  }
  watcher.join();
  expect(stopped, "a build stops when told");
}

void finish_the_build(Engine& engine) {
  Control control;
  engine.table_store()->build(Metric::kDtw, engine.table_store()->up_to(kPieces), true, control);
  engine.table_store()->verify(Metric::kDtw, engine.table_store()->up_to(kPieces - 1), control);
  const auto value = engine.tables().probe(checkers("W:WK19,K23:B12,K28"));
  expect(value && value->plies == 61, "the build resumes");
}

// A node limit would keep the search to one thread. The time is only a guard against a hang.
Answer solve_on_threads(Engine& engine, const Board& board) {
  Control control;
  return engine.solve(board, {.deadline = seconds_from_now(300)}, control);
}

void search_with_tables(Engine& engine) {
  // The threads then unpack the pages that they probe, into the cache that they share.
  engine.release_memory();
  const Answer answer = solve_on_threads(engine, checkers("B:W21,22,28:B1,4,6,11,12,K30"));
  expect(answer.outcome == Outcome::kWin && answer.distance == 13, "a shot wins in 13");
}

// Its closed sets are large enough that one thread expands leaves while others survey them.
void close_a_draw(Engine& engine) {
  const Answer answer = solve_on_threads(engine, checkers("B:W18,19,25:B10,11,12"));
  expect(answer.outcome == Outcome::kDraw, "threads prove a draw together");
}

// The builders share the cache of planes, and the searches that of tiles, which is too small here.
void build_and_search_outcomes(Settings settings) {
  settings.cache += "/outcomes";
  settings.memory = 4 << 20;
  Engine engine(AmericanCheckers{}, settings);
  Control control;
  engine.table_store()->build(Metric::kWdl, engine.table_store()->up_to(kPieces), true, control);
  engine.release_memory();
  const Answer answer = solve_on_threads(engine, checkers("B:W21,22,28:B1,4,6,11,12,K30"));
  expect(answer.outcome == Outcome::kWin, "outcome tables prove the shot too");
}

void play_on_threads(Engine& engine) {
  Control control;
  const Answer answer = engine.play({AmericanCheckers::start()}, {.depth = 14}, control);
  // More threads start at every 20,000 nodes.
  expect(answer.depth == 14 && answer.nodes > 60'000, "threads choose a move together");
}

// Callers that share an engine each search, and take turns at the tables that their searches miss.
void share_an_engine(Settings settings) {
  settings.cache += "/shared";
  settings.pieces_built_unasked = 0;
  Engine engine(AmericanCheckers{}, settings);
  const auto solve = [&](const char* fen) { return solve_on_threads(engine, checkers(fen)); };
  auto draw = std::async(std::launch::async, solve, "B:WK1,K5:BK28,K32");
  auto win = std::async(std::launch::async, solve, "W:WK19,K23:B12,K28");
  Control control;
  const Answer move = engine.play({AmericanCheckers::start()}, {.depth = 8}, control);
  expect(
      draw.get().outcome == Outcome::kDraw && win.get().outcome == Outcome::kWin && move.depth == 8,
      "calls on one engine run side by side");
}

void search_for_a_blockade(const Settings& settings) {
  const HoppityScoot rules{};
  Engine engine(rules, settings);
  expect(solve_on_threads(engine, rules.start()).outcome == Outcome::kDraw,
         "Hoppity-Scoot is a draw by blockade");
}

}  // namespace
}  // namespace gamechest

int main(int count, char** arguments) {
  using namespace gamechest;
  if (count != 3 || fs::exists(arguments[1])) {
    std::cerr << "usage: threads NEW_FOLDER NETWORKS_FOLDER\n";
    return 2;
  }
  count_moves();
  solve_first_position(fs::path(arguments[1]) / "first");
  share_a_store(fs::path(arguments[1]) / "shared");
  list_missing_slices(fs::path(arguments[1]) / "empty");
  const Settings settings{.cache = arguments[1],
                          .threads = kThreads,
                          .memory = kMemory,
                          .table_pieces = kPieces,
                          .networks = arguments[2]};
  Engine engine(AmericanCheckers{}, settings);
  stop_a_build(engine);
  finish_the_build(engine);
  search_with_tables(engine);
  close_a_draw(engine);
  play_on_threads(engine);
  build_and_search_outcomes(settings);
  share_an_engine(settings);
  search_for_a_blockade(settings);
}
