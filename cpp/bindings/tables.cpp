// Endgame tables. In Python a slice is the number that its first subslice's key gives.
#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include "bindings/draughts_position.hpp"
#include "tablebase/generate/audit.hpp"
#include "tablebase/generate/build.hpp"
#include "tablebase/probe/bulk_reader.hpp"
#include "tablebase/probe/game_tables.hpp"

namespace gamechest::bindings {
namespace {

using SliceNumbers = std::vector<std::uint64_t>;
template <class T>
using Array = py::array_t<T, py::array::c_style>;

std::string_view game_of(GameTables& tables) { return tables.tablebase(true).rules().id; }

Board board_in(GameTables& tables, py::handle position) {
  if (rules_of(position).index() != rules_named(game_of(tables))->index()) {
    throw py::type_error("a position of another game");
  }
  return board_of(position);
}

int checked_pieces(int pieces) {
  if (pieces < 0 || pieces > kMostTablePieces) throw py::value_error("too many pieces for tables");
  return pieces;
}

std::vector<SliceId> slices_numbered(const Tablebase& tablebase, const SliceNumbers& numbers) {
  std::vector<SliceId> slices;
  for (const std::uint64_t number : numbers) {
    const SubsliceId id{HalfId(number >> 32), HalfId(number)};
    const PlacementIndex& index = tablebase.rules().index;
    if (id.pieces() > kMostTablePieces || !index.contains(id.movers) ||
        !index.contains(id.opponents)) {
      throw py::value_error("there is no such table");
    }
    slices.push_back(SliceId::of(id));
  }
  return slices;
}

SliceNumbers numbers_of(const std::vector<SliceId>& slices) {
  SliceNumbers numbers;
  for (const SliceId slice : slices) numbers.push_back(slice.first.key());
  return numbers;
}

// `run` is a tables.native.Run. Returns false if its time ran out.
bool watch(GameTables& tables, py::handle run, const std::function<void(Workers)>& work) {
  tables.reset_readers();
  Control control;
  const Workers workers{std::clamp(run.attr("threads").cast<int>(), 1, 1024), control};
  return run_watched(control, run.attr("seconds").cast<std::optional<double>>(),
                     run.attr("progress"), [&] { work(workers); });
}

py::object plies_or_none(int plies) { return plies < 0 ? py::object(py::none()) : py::int_(plies); }

void bind_reading(py::class_<GameTables, ProberSource>& tables) {
  tables.def("probe", [](GameTables& self, py::handle position) -> py::object {
    const std::optional<TableValue> value = self.probe(board_in(self, position));
    if (!value) return py::none();
    return py::make_tuple(int(value->outcome), plies_or_none(value->plies));
  });
  tables.def("best_moves", [](GameTables& self, py::handle position) -> py::object {
    const auto ranked = self.rank_moves(board_in(self, position));
    if (!ranked) return py::none();
    const auto& [value, moves] = *ranked;
    py::tuple best(std::ranges::count(moves, 0, &RankedMove::rank));
    for (std::size_t at = 0; at < best.size(); ++at)
      best[at] = move_object(position, moves[at].move);
    return py::make_tuple(int(value.outcome), plies_or_none(value.plies), best);
  });
  tables.def("ranked_moves", [](GameTables& self, py::handle position) -> py::object {
    const auto ranked = self.rank_moves(board_in(self, position));
    if (!ranked) return py::none();
    py::list moves;
    for (const auto& [move, value, rank] : ranked->second) {
      moves.append(py::make_tuple(move_object(position, move), int(value.outcome),
                                  plies_or_none(value.plies)));
    }
    return moves;
  });
  tables.def("look_up_packed", [](GameTables& self, bool distances,
                                  const Array<std::uint32_t>& rows, Array<std::int8_t> outcomes,
                                  Array<std::int16_t> plies, py::handle run) {
    const auto size = std::size_t(outcomes.size());
    if (rows.size() != 4 * outcomes.size() || plies.size() != outcomes.size()) {
      throw py::value_error("the arrays differ in length");
    }
    const PackedQueries queries{
        rows.data(), {outcomes.mutable_data(), size}, {plies.mutable_data(), size}};
    SliceNumbers missing;
    watch(self, run, [&](Workers workers) {
      missing = numbers_of(look_up_packed(self.tablebase(distances), *rules_named(game_of(self)),
                                          self.max_pieces(), queries, workers));
    });
    return missing;
  });
}

void bind_building(py::class_<GameTables, ProberSource>& tables) {
  tables.def("slice_of", [](GameTables& self, py::handle position) {
    const Board board = board_in(self, position);
    checked_pieces(count(board.occupied()));
    if (!board.own || !board.other) throw py::value_error("a side has no pieces");
    return SliceId::of(Address::of(self.tablebase(true).rules().index, board).subslice).first.key();
  });
  tables.def("entries_without_file", [](GameTables& self, int pieces) {
    return entries_without_file(self.tablebase(true), checked_pieces(pieces));
  });
  tables.def("plan",
             [](GameTables& self, bool distances, std::variant<int, SliceNumbers> wanted,
                py::handle run) -> py::object {
               Tablebase& tablebase = self.tablebase(distances);
               Plan plan;
               const bool finished = watch(self, run, [&](Workers workers) {
                 const auto slices = wanted.index() == 0
                                         ? slices_up_to(tablebase.rules().index,
                                                        checked_pieces(std::get<0>(wanted)))
                                         : slices_numbered(tablebase, std::get<1>(wanted));
                 plan = plan_build(tablebase, slices, workers.control);
               });
               if (!finished) return py::none();
               std::vector<SliceNumbers> waves;
               for (const auto& wave : plan.waves) waves.push_back(numbers_of(wave));
               return py::make_tuple(waves, plan.entries, plan.least_memory);
             });
  tables.def("build", [](GameTables& self, bool distances, const std::vector<SliceNumbers>& numbers,
                         bool must_save, py::handle run) {
    Tablebase& tablebase = self.tablebase(distances);
    std::vector<std::vector<SliceId>> waves;
    for (const SliceNumbers& wave : numbers) waves.push_back(slices_numbered(tablebase, wave));
    return watch(self, run,
                 [&](Workers workers) { build_tables(tablebase, waves, workers, must_save); });
  });
  tables.def("summary", [](GameTables& self, bool distances, int pieces, py::handle run) {
    std::vector<MaterialSummary> summaries;
    watch(self, run, [&](Workers workers) {
      summaries = summarise_tables(self.tablebase(distances), checked_pieces(pieces), workers);
    });
    py::list rows;
    for (const MaterialSummary& row : summaries) {
      rows.append(py::make_tuple(row.men, row.kings, row.opponent_men, row.opponent_kings, row.wins,
                                 row.draws, row.losses, plies_or_none(row.longest_win)));
    }
    return rows;
  });
  tables.def("verify", [](GameTables& self, bool distances, int pieces, py::handle run) {
    watch(self, run, [&](Workers workers) {
      verify_tables(self.tablebase(distances), checked_pieces(pieces), workers);
    });
  });
}

void bind_housekeeping(py::class_<GameTables, ProberSource>& tables) {
  tables.def("folder", [](GameTables& self, bool distances) {
    return py::bytes(self.tablebase(distances).folder().root().native());
  });
  tables.def("reserve", [](GameTables& self, std::ptrdiff_t bytes) {
    self.cache().reserve(bytes);
    self.reset_readers();
  });
  tables.def("release_memory", [](GameTables& self) {
    self.cache().clear();
    self.reset_readers();
  });
  tables.def("forget_checks", [](GameTables& self) {
    for (const bool distances : {true, false}) self.tablebase(distances).folder().forget_checks();
  });
  tables.def("take_warnings", [](GameTables& self) {
    py::list warnings;
    for (const bool distances : {true, false}) {
      for (const std::string& text : self.tablebase(distances).folder().take_warnings())
        warnings.append(py::bytes(text));
    }
    return warnings;
  });
}

void bind_tables(py::module_& module) {
  py::register_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const TableError& error) {
      raise_error("TableError", error.what());
    }
  });
  py::class_<ProberSource>(module, "ProberSource");
  py::class_<GameTables, ProberSource> tables(module, "GameTables");
  tables.def(py::init([](const std::string& game_id, const std::string& folder, std::size_t memory,
                         int max_pieces, int most_narrow_moves) {
               return std::make_unique<GameTables>(game_id, folder, memory, max_pieces,
                                                   most_narrow_moves);
             }),
             py::arg("game_id"), py::arg("folder"), py::arg("memory"), py::arg("max_pieces"),
             py::arg("most_narrow_moves") = kMostNarrowMoves);
  bind_reading(tables);
  bind_building(tables);
  bind_housekeeping(tables);
}

const Submodule tables_module("tables", bind_tables);

}  // namespace
}  // namespace gamechest::bindings
