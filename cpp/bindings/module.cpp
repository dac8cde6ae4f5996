#include "bindings/module.hpp"

#include <chrono>
#include <cstdlib>
#include <future>
#include <map>

#include "support/isa.hpp"

namespace gamechest::bindings {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto kWatchInterval = std::chrono::milliseconds(50);

auto& submodules() {
  static std::map<std::string, void (*)(py::module_&)> binders;
  return binders;
}

}  // namespace

Submodule::Submodule(const char* name, void (*bind)(py::module_&)) { submodules()[name] = bind; }

void raise_error(const char* class_name, const std::string& message) {
  const py::object text = py::bytes(message).attr("decode")("utf-8", "replace");
  PyErr_SetObject(py::module_::import("gamechest.core.errors").attr(class_name).ptr(), text.ptr());
  throw py::error_already_set();
}

bool run_watched(Control& control, std::optional<double> seconds, py::handle progress,
                 const std::function<void()>& work) {
  const std::chrono::duration<double> allowed(std::min(seconds.value_or(1e9), 1e9));
  const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(allowed);
  std::future<void> result = std::async(std::launch::async, work);
  const auto finishes_soon = [&] {
    const py::gil_scoped_release release;
    const auto next_look = Clock::now() + kWatchInterval;
    const auto until = control.should_stop() ? next_look : std::min(next_look, deadline);
    if (result.wait_until(until) == std::future_status::ready) return true;
    if (Clock::now() >= deadline) control.stop = true;
    return false;
  };
  try {
    while (!finishes_soon()) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      if (!progress.is_none()) progress(control.done.load(), control.total.load());
    }
  } catch (const py::error_already_set&) {
    control.stop = true;
    const py::gil_scoped_release release;
    result.wait();
    throw;
  }
  try {
    result.get();
  } catch (const Stopped&) {
    return false;
  }
  return true;
}

PYBIND11_MODULE(_core, module) {
  if (const char* forced = std::getenv("GAMECHEST_ISA"); forced && *forced) {
    try {
      use_isa(forced);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(std::string("GAMECHEST_ISA: ") + error.what());
    }
  }
  module.def("instruction_set", [] { return isa_name(active_isa()); });
  module.def("use_instruction_set", &use_isa, py::arg("name"));
  module.def("supported_instruction_sets", [] {
    py::list names;
    for (const Isa isa : supported_isas()) names.append(isa_name(isa));
    return names;
  });
  for (const auto& [name, bind] : submodules()) {
    py::module_ submodule = module.def_submodule(name.c_str());
    bind(submodule);
  }
}

}  // namespace gamechest::bindings
