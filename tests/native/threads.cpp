// Runs every threaded part of the core against its own one-thread answer. It is a program of its
// own because ThreadSanitizer can't be loaded into a Python that was built without it.
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "draughts/fen.hpp"
#include "draughts/perft.hpp"
#include "engines/checkers/traits.hpp"
#include "engines/hopping/traits.hpp"
#include "search/proof_search.hpp"
#include "tablebase/generate/audit.hpp"
#include "tablebase/generate/build.hpp"
#include "tablebase/probe/game_tables.hpp"

namespace gamechest {
namespace {

namespace fs = std::filesystem;
using Traits = search::CheckersTraits<AmericanVariant>;

constexpr int kThreads = 4;
constexpr int kPieces = 4;
constexpr std::size_t kMemory = 64 << 20;

void expect(bool holds, std::string_view what) {
  std::cout << (holds ? "ok: " : "FAILED: ") << what << std::endl;
  if (!holds) std::exit(1);
}

Board checkers(std::string_view fen) { return read_fen(AmericanCheckers{}, fen); }

void count_moves() {
  const Board start = checkers("B:W21-32:B1-12");
  expect(draughts_perft(AmericanCheckers{}, start, 8, kThreads, Control()) == 845'931, "perft");
}

void build(GameTables& tables, Control& control) {
  Tablebase& tablebase = tables.tablebase(true);
  const Plan plan = plan_build(tablebase, slices_up_to(tablebase.rules().index, kPieces), control);
  build_tables(tablebase, plan.waves, {kThreads, control}, true);
}

void stop_a_build(GameTables& tables) {
  Control control;
  std::thread watcher([&] {
    while (control.done == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    control.stop = true;
  });
  bool stopped = false;
  try {
    build(tables, control);
  } catch (const Stopped&) {
    stopped = true;
  }
  watcher.join();
  expect(stopped, "a build stops when told");
}

void finish_the_build(GameTables& tables) {
  Control control;
  build(tables, control);
  verify_tables(tables.tablebase(true), kPieces - 1, {kThreads, control});
  const auto value = tables.probe(checkers("W:WK19,K23:B12,K28"));
  expect(value && value->plies == 61, "the build resumes, and First Position is a win in 61");
}

auto search_checkers(GameTables& tables, std::string_view fen, search::Request request) {
  Control control;
  return search::ProofSearch<Traits>(kMemory).solve(Traits({&tables, kPieces}), checkers(fen),
                                                    request, control);
}

void search_with_tables(GameTables& tables) {
  // The threads then unpack the pages that they probe, into the cache that they share.
  tables.cache().clear();
  tables.reset_readers();
  for (const auto fen : {"W:WK1,K2,K3:BK29,K32", "W:W21,22,K10:B5,K28,12"}) {
    const auto shared = search_checkers(tables, fen, {kThreads, 400'000});
    const auto alone = search_checkers(tables, fen, {1, 400'000});
    const bool agree = !shared.outcome || !alone.outcome || shared.outcome == alone.outcome;
    expect(agree && shared.nodes > 100'000 && !shared.best_moves.empty(), fen);
  }
}

void search_for_a_blockade() {
  using Hops = search::HoppingTraits<HoppityVariant>;
  const HoppityScoot rules{false};
  const Board start = read_fen(rules, "B:W20,24,27,28,31,32:B1,2,5,6,9,13");
  Control control;
  const auto report =
      search::ProofSearch<Hops>(kMemory).solve(Hops(rules), start, {kThreads, 2'000'000}, control);
  expect(report.outcome == Outcome::kDraw, "Hoppity-Scoot is a draw by blockade");
}

}  // namespace
}  // namespace gamechest

int main(int count, char** arguments) {
  using namespace gamechest;
  if (count != 2 || fs::exists(arguments[1])) {
    std::cerr << "usage: threads NEW_FOLDER\n";
    return 2;
  }
  count_moves();
  GameTables tables("checkers", arguments[1], kMemory, kPieces, kMostNarrowMoves);
  stop_a_build(tables);
  finish_the_build(tables);
  search_with_tables(tables);
  search_for_a_blockade();
}
