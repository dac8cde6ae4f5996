// What every part of the Python module shares.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <functional>
#include <optional>
#include <string>

#include "bindings/interpreter.hpp"
#include "support/control.hpp"

namespace gamechest::bindings {

// A static instance adds the submodule `gamechest._core.<name>`.
struct Submodule {
  Submodule(const char* name, void (*bind)(py::module_&));
};

// Raises one of the classes in gamechest.core.errors.
[[noreturn]] void raise_error(const char* class_name, const std::string& message);

// Runs `work` on another thread with the GIL released. Meanwhile this thread sets `control.stop` on
// Ctrl-C, and keeps `progress` informed: a `core.progress.Progress`, or None.
void run_watched(Control& control, py::handle progress, const std::function<void()>& work);

// The same for `work(control)`, whose result it returns.
template <class Work>
auto watched(py::handle progress, Work&& work) {
  Control control;
  using Result = decltype(work(control));
  if constexpr (std::is_void_v<Result>) {
    run_watched(control, progress, [&] { work(control); });
  } else {
    Result result;
    run_watched(control, progress, [&] { result = work(control); });
    return result;
  }
}

template <class Element>
using Array = py::array_t<Element, py::array::c_style>;

inline py::object plies_or_none(int plies) {
  return plies < 0 ? py::object(py::none()) : py::int_(plies);
}

}  // namespace gamechest::bindings
