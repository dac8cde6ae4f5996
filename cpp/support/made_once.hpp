// Tables that the whole process shares, each worked out when it is first needed.
//
// A function's own static won't do for these. It is destroyed at exit, while a daemon thread may
// still be reading it. And if one thread forks while another is initialising it, the child waits
// for that other thread for ever.
#pragma once

#include <atomic>
#include <type_traits>

namespace gamechest {

// Held while anything that the process shares is being made. A thread may take it again, and fork()
// waits for it.
class SetupLock {
 public:
  SetupLock();
  SetupLock(const SetupLock&) = delete;
  ~SetupLock();
};

// What `make` returned the first time. Each lambda is a type of its own, and so has its own result.
template <class Make>
const auto& made_once(Make make) {
  using Made = std::invoke_result_t<Make>;
  static constinit std::atomic<const Made*> made = nullptr;
  if (const Made* ready = made.load(std::memory_order_acquire)) [[likely]] {
    return *ready;
  }
  const SetupLock lock;
  if (!made) made = new Made(make());
  return *made.load();
}

}  // namespace gamechest
