// An allocator whose large blocks go back to the system at once. malloc may keep several megabytes
// of freed memory for each thread, outside every budget.
#pragma once

#include <memory>
#include <new>

#include "support/buffer.hpp"

namespace gamechest {

template <class T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class Other>
  BufferAllocator(const BufferAllocator<Other>&) {}

  // The Buffer that owns a block is kept in the block's own first bytes.
  T* allocate(std::size_t count) {
    Buffer buffer(kHeader + count * sizeof(T));
    char* const start = static_cast<char*>(buffer.data());
    new (start) Buffer(std::move(buffer));
    return reinterpret_cast<T*>(start + kHeader);
  }

  void deallocate(T* items, std::size_t) {
    auto* const owner = reinterpret_cast<Buffer*>(reinterpret_cast<char*>(items) - kHeader);
    const Buffer dropped(std::move(*owner));
  }

  friend bool operator==(BufferAllocator, BufferAllocator) = default;

 private:
  static constexpr std::size_t kHeader = 64;
  static_assert(sizeof(Buffer) <= kHeader);
};

}  // namespace gamechest
