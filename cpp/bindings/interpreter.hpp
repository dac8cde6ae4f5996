// Living through the interpreter's exit and through fork().
#pragma once

#include <pybind11/pybind11.h>

#include <cstdint>

namespace gamechest::bindings {

namespace py = pybind11;

// Once Python has begun to exit, it ends any daemon thread that asks for the GIL, by unwinding its
// stack. Through C++ frames that aborts the process, or runs destructors without the GIL. With the
// next two the thread sleeps until the process ends instead, as it does from Python 3.14 on. So use
// them in place of py::gil_scoped_release, and of a plain call to code that is written in Python.

class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* const state_;
};

py::object call_python(const py::object& function, const py::tuple& arguments);

template <class... Arguments>
py::object call_method(py::handle object, const char* name, Arguments&&... arguments) {
  return call_python(object.attr(name), py::make_tuple(std::forward<Arguments>(arguments)...));
}

// Goes up in a child that was forked while a `BackgroundWork` was alive. The threads of that work
// are gone from the child, so objects from an earlier generation may be locked or half changed.
std::uint64_t fork_generation();

// Lives for as long as any thread without the GIL may be using an engine.
class BackgroundWork {
 public:
  BackgroundWork();
  BackgroundWork(const BackgroundWork&) = delete;
  ~BackgroundWork();

  bool was_lost_in_a_fork() const { return generation_ != fork_generation(); }

 private:
  const std::uint64_t generation_ = fork_generation();
};

}  // namespace gamechest::bindings
