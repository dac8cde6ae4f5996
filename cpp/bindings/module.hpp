// What every part of the Python module shares.
#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <optional>
#include <string>

#include "support/control.hpp"

namespace gamechest::bindings {

namespace py = pybind11;

// A static instance adds the submodule `gamechest._core.<name>`.
struct Submodule {
  Submodule(const char* name, void (*bind)(py::module_&));
};

// Raises one of the classes in gamechest.core.errors.
[[noreturn]] void raise_error(const char* class_name, const std::string& message);

// Runs `work` on another thread with the GIL released. Meanwhile this thread sets `control.stop`
// after `seconds` or on Ctrl-C, and calls `progress(done, total)` unless that is None. Returns
// false if the work threw `Stopped` because the time ran out.
bool run_watched(Control& control, std::optional<double> seconds, py::handle progress,
                 const std::function<void()>& work);

}  // namespace gamechest::bindings
