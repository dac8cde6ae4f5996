// What must come out the same on every platform. `.ci/platforms` runs it under emulators, and then
// compares the tables that it has built with those of Linux on x86-64.
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>

#include "engine/engine.hpp"
#include "expect.hpp"
#include "games/draughts/actions.hpp"
#include "games/draughts/notation/fen.hpp"
#include "games/draughts/notation/notation.hpp"
#include "games/perft.hpp"
#include "support/files.hpp"
#include "tablebase/index/metric.hpp"

namespace gamechest {
namespace {

namespace fs = std::filesystem;

constexpr int kPieces = 4;
constexpr std::int64_t kNodeLimit = 300'000;

void count_moves() {
  for (const Isa isa : supported_isas()) {
    use_isa(isa_name(isa));
    const auto leaves = perft(AmericanCheckers{}, AmericanCheckers::start(), 9, 2, {});
    expect(leaves == 3'963'680, "perft on the path " + std::string(isa_name(isa)));
  }
}

void build_four_pieces(const std::string& cache) {
  Engine engine(AmericanCheckers{}, {.cache = cache, .threads = 2});
  for (const Metric metric : {Metric::kDtw, Metric::kWdl}) {
    Control control;
    engine.table_store()->build(metric, engine.table_store()->up_to(kPieces), true, control);
  }
  engine.release_memory();
  const auto value = engine.tables().probe(read_fen(AmericanCheckers{}, "W:WK19,K23:B12,K28"));
  expect(value && value->plies == 61, "First Position is read back as a win in 61");
}

// A row of node_counts.csv: game,table_pieces,"position",nodes,value,move
void search_as_pinned(const std::string& row, Settings settings) {
  std::istringstream fields(row);
  const auto next = [&](char end) {
    std::string field;
    std::getline(fields, field, end);
    return field;
  };
  const std::string game = next(',');
  const std::optional<DraughtsRules> rules = rules_named(game, game == "shifting-pyramids");
  if (!rules) return;
  settings.table_pieces = std::stoi(next(','));
  if (settings.table_pieces && game != "checkers") return;
  next('"');
  const Board board = read_fen(*rules, next('"'));
  next(',');
  const std::string nodes = next(','), value = next(','), move = next(',');

  Control control;
  const Answer answer = Engine(*rules, settings).solve(board, {.nodes = kNodeLimit}, control);
  const char* const outcomes[] = {"loss", "draw", "win"};
  const bool has_value = answer.outcome ? value == outcomes[int(*answer.outcome) + 1]
                                        : std::atof(value.c_str()) == *answer.score / 100.0;
  const Action pinned = Actions::of(*rules).number(read_move(*rules, board, move));
  expect(answer.nodes == std::stoll(nodes) && has_value && answer.best_moves[0] == pinned, row);
}

void replace_a_file_that_is_being_read(const fs::path& path) {
  const std::vector<std::uint8_t> before{1, 2, 3}, after{4, 5};
  write_file_atomically(path, before);
  std::optional<FileBytes> reader(path);
  std::thread writer([&] { write_file_atomically(path, after); });
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  const bool saw_one_version = reader->read(0, 9) == before;
  reader.reset();
  writer.join();
  expect(saw_one_version && FileBytes(path).read(0, 9) == after, "an open file is replaced");
  fs::remove(path);
}

}  // namespace
}  // namespace gamechest

int main(int count, char** arguments) {
  using namespace gamechest;
  if (count != 3 || fs::exists(arguments[2])) {
    std::cerr << "usage: portable CHECKOUT NEW_FOLDER\n";
    return 2;
  }
  const fs::path checkout = arguments[1];
  const Settings settings{.cache = arguments[2],
                          .networks = (checkout / "python/gamechest/networks").string()};
  count_moves();
  build_four_pieces(settings.cache);
  replace_a_file_that_is_being_read(fs::path(settings.cache) / "replaced");
  std::ifstream pinned(checkout / "tests/data/node_counts.csv");
  expect(pinned.is_open(), "the pinned searches are found");
  for (std::string row; std::getline(pinned, row);) search_as_pinned(row, settings);
}
