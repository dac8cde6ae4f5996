// Whatever takes or gives NumPy arrays of many positions or games. In each function `example` is
// any position of the game.
#include <pybind11/numpy.h>

#include "api/batch.hpp"
#include "bindings/draughts_position.hpp"
#include "bindings/mnk_position.hpp"
#include "draughts/random_games.hpp"
#include "draughts/validity.hpp"

namespace gamechest::bindings {
namespace {

constexpr std::size_t kRangeSize = 8192;

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

bool is_aligned(const py::array& array) {
  return reinterpret_cast<std::uintptr_t>(array.data()) % array.itemsize() == 0;
}

// A game's rules with its array of rows, whose layout has been checked.
struct Games {
  Games(py::handle example, const py::array& array)
      : rules(is_draughts_position(example) ? BatchRules::of(rules_of(example))
                                            : BatchRules::of(mnk_rules_of(example.attr("game")))),
        layout(rules->layout()),
        rows(array.data()) {
    if (array.ndim() != 2 || array.shape(1) != layout.width || array.dtype().kind() != 'u' ||
        array.itemsize() != layout.word_size || !(array.flags() & py::array::c_style) ||
        !is_aligned(array)) {
      throw py::value_error("the array does not hold packed positions of this game");
    }
    size = array.shape(0);
  }

  // Calls `work(range)` without the GIL, until it returns false. Ctrl-C is heard between ranges.
  template <class Work>
  void in_ranges(Work&& work) const {
    for (std::size_t begin = 0; begin < std::size_t(size); begin += kRangeSize) {
      check_signals();
      const WithoutGil released;
      if (!work(Range{begin, std::min<std::size_t>(begin + kRangeSize, size)})) return;
    }
  }

  std::unique_ptr<BatchRules> rules;
  BatchRules::Layout layout;
  const void* rows;
  py::ssize_t size;
};

Array<bool> legal_mask(py::handle example, const py::array& rows) {
  const Games games(example, rows);
  Array<bool> masks({games.size, py::ssize_t{games.layout.num_actions}});
  games.in_ranges([&, out = masks.mutable_data()](Range range) {
    games.rules->legal_mask(games.rows, range, out);
    return true;
  });
  return masks;
}

Array<float> observations(py::handle example, const py::array& rows) {
  const Games games(example, rows);
  const auto [planes, height, width] = games.layout.observation;
  Array<float> seen(std::vector<py::ssize_t>{games.size, planes, height, width});
  games.in_ranges([&, out = seen.mutable_data()](Range range) {
    games.rules->observe(games.rows, range, out);
    return true;
  });
  return seen;
}

// The next rows, the rewards and which games are over; or the index of the first illegal action.
py::object step(py::handle example, const py::array& rows, const Array<std::int64_t>& actions) {
  const Games games(example, rows);
  if (actions.size() != games.size || !is_aligned(actions)) {
    throw py::value_error("there must be one action for each game");
  }
  py::array next(rows.dtype(), {games.size, py::ssize_t{games.layout.width}});
  Array<float> rewards({games.size, py::ssize_t{games.layout.players}});
  Array<bool> done(games.size);
  const StepArrays arrays{actions.data(), next.mutable_data(), rewards.mutable_data(),
                          done.mutable_data()};
  std::size_t reached = 0;
  games.in_ranges([&](Range range) {
    reached = games.rules->step(games.rows, range, arrays);
    return reached == range.end;
  });
  if (reached < std::size_t(games.size)) return py::int_(reached);
  return py::make_tuple(next, rewards, done);
}

// Gives the index of the first item that is not a position of the same rules, in place of the rows.
py::object pack(py::handle example, const py::tuple& positions) {
  const std::size_t rules = rules_of(example).index();
  Array<std::uint32_t> rows({py::ssize_t(positions.size()), py::ssize_t{4}});
  std::uint32_t* out = rows.mutable_data();
  for (std::size_t index = 0; index < positions.size(); ++index) {
    if (index % kRangeSize == 0) check_signals();
    const py::handle position = PyTuple_GET_ITEM(positions.ptr(), index);
    if (!is_draughts_position(position) || rules_of(position).index() != rules)
      return py::int_(index);
    out = std::ranges::copy(packed(board_of(position)), out).out;
  }
  return py::object(std::move(rows));
}

py::list unpack(py::handle example, const py::array& rows) {
  const DraughtsRules rules = rules_of(example);
  const Games games(example, rows);
  py::list positions;
  for (std::size_t index = 0; index < std::size_t(games.size); ++index) {
    if (index % kRangeSize == 0) check_signals();
    const std::uint32_t* row = static_cast<const std::uint32_t*>(games.rows) + 4 * index;
    positions.append(position_like(example, unpacked_or_throw(rules, row, index)));
  }
  return positions;
}

py::tuple random_games(py::handle position, py::ssize_t games, std::uint64_t seed) {
  const DraughtsRules rules = rules_of(position);
  const Board start = board_of(position);
  Array<std::int8_t> winners(games);
  Array<std::int32_t> plies(games);
  const std::span winner_span(winners.mutable_data(), std::size_t(games));
  const std::span ply_span(plies.mutable_data(), std::size_t(games));
  Control control;
  run_watched(control, py::none(),
              [&] { play_random_games(rules, start, seed, winner_span, ply_span, control); });
  return py::make_tuple(winners, plies);
}

void bind_arrays(py::module_& module) {
  module.def("legal_mask", &legal_mask);
  module.def("observations", &observations);
  module.def("step", &step);
  module.def("pack", &pack);
  module.def("unpack", &unpack);
  module.def("random_games", &random_games);
}

const Submodule arrays_module("arrays", bind_arrays);

}  // namespace
}  // namespace gamechest::bindings
