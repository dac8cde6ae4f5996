// A loop whose iterations are shared among threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace gamechest {

// Calls `body(index, worker)` for every index below `size`, with `worker` below `threads`. The
// first exception ends the loop, and is thrown again once every thread has stopped.
template <class Body>
void parallel_for(std::size_t size, int threads, Body&& body) {
  std::atomic<std::size_t> next{0};
  std::exception_ptr failure;
  std::mutex failure_mutex;
  const auto work = [&](int worker) {
    try {
      for (std::size_t index; (index = next.fetch_add(1)) < size;) body(index, worker);
    } catch (...) {
      next = size;
      const std::lock_guard lock(failure_mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  std::vector<std::thread> helpers;
  try {
    for (int worker = 1; worker < int(std::min<std::size_t>(threads, size)); ++worker) {
      helpers.emplace_back(work, worker);
    }
  } catch (const std::system_error&) {
    // The threads that did start share the work.
  }
  work(0);
  for (std::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace gamechest
