#include "bindings/interpreter.hpp"

#include <atomic>
#include <chrono>
#include <thread>

#include "support/platform.hpp"

namespace gamechest::bindings {
namespace {

// The C API throws nothing, so only pthread_exit can leave `call` without a return. This is never
// inlined, since a noexcept caller would be allowed to skip the destructor.
template <class Call>
[[gnu::noinline]] void sleep_if_python_ends_the_thread(Call call) {
  struct Sleeper {
    bool has_returned = false;
    ~Sleeper() {
      while (!has_returned) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  } sleeper;
  call();
  sleeper.has_returned = true;
}

constinit std::atomic<int> works_alive = 0;
constinit std::atomic<std::uint64_t> generation = 0;

[[maybe_unused]] const bool kForkHandler = platform::on_fork(nullptr, nullptr, [] {
  if (works_alive.exchange(0) > 0) ++generation;
});

}  // namespace

WithoutGil::~WithoutGil() {
  sleep_if_python_ends_the_thread([this] { PyEval_RestoreThread(state_); });
}

py::object call_python(const py::object& function, const py::tuple& arguments) {
  PyObject* result = nullptr;
  sleep_if_python_ends_the_thread(
      [&] { result = PyObject_Call(function.ptr(), arguments.ptr(), nullptr); });
  if (!result) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

std::uint64_t fork_generation() { return generation; }

BackgroundWork::BackgroundWork() { ++works_alive; }

BackgroundWork::~BackgroundWork() {
  if (!was_lost_in_a_fork()) --works_alive;
}

}  // namespace gamechest::bindings
