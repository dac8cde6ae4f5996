#include "support/made_once.hpp"

#include <mutex>

#include "support/platform.hpp"

namespace gamechest {
namespace {

// Not a recursive_mutex, which a forked child can't unlock: its thread has another id.
std::mutex mutex;
constinit thread_local int depth = 0;

void acquire() {
  if (depth++ == 0) mutex.lock();
}

void release() {
  if (--depth == 0) mutex.unlock();
}

[[maybe_unused]] const bool kRegistered = platform::on_fork(acquire, release, release);

}  // namespace

SetupLock::SetupLock() { acquire(); }
SetupLock::~SetupLock() { release(); }

}  // namespace gamechest
