// An allocator for large containers that are short-lived, with a choice of speed or thrift.
//
// malloc may keep several megabytes of freed memory for each thread, outside every budget. A Buffer
// goes back to the system at once, but then the next one has to fault its pages in again.
#pragma once

#include <memory>
#include <new>

#include "support/buffer.hpp"

namespace gamechest {

template <class T>
struct BufferAllocator {
  using value_type = T;

  bool uses_buffers;

  explicit BufferAllocator(bool uses_buffers = true) : uses_buffers(uses_buffers) {}
  template <class Other>
  BufferAllocator(const BufferAllocator<Other>& other) : uses_buffers(other.uses_buffers) {}

  // The Buffer that owns a block is kept in the block's own first bytes.
  T* allocate(std::size_t count) {
    if (!uses_buffers) return std::allocator<T>().allocate(count);
    Buffer buffer(kHeader + count * sizeof(T));
    char* const start = static_cast<char*>(buffer.data());
    new (start) Buffer(std::move(buffer));
    return reinterpret_cast<T*>(start + kHeader);
  }

  void deallocate(T* items, std::size_t count) {
    if (!uses_buffers) return std::allocator<T>().deallocate(items, count);
    auto* const owner = reinterpret_cast<Buffer*>(reinterpret_cast<char*>(items) - kHeader);
    const Buffer dropped(std::move(*owner));
  }

  friend bool operator==(BufferAllocator, BufferAllocator) = default;

 private:
  static constexpr std::size_t kHeader = 64;
  static_assert(sizeof(Buffer) <= kHeader);
};

}  // namespace gamechest
