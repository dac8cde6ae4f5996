// A block of memory that goes back to the system as soon as it is dropped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace gamechest {

// Aligned to 64 bytes. Both ways to make one throw std::bad_alloc.
class Buffer {
 public:
  Buffer() = default;

  // Uninitialised, for a caller that will fill all of it.
  explicit Buffer(std::size_t bytes);

  // Zeros, which take memory only as they are touched. Only the first `committed` may be used,
  // until `commit` allows more.
  static Buffer zeroed(std::size_t bytes, std::size_t committed = SIZE_MAX);

  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    std::swap(committed_, other.committed_);
    std::swap(is_mapped_, other.is_mapped_);
    return *this;
  }
  ~Buffer();

  void* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }

  // Allows the use of the first so many zeros, or of all. False if the system has no room for them.
  bool commit(std::size_t bytes);

 private:
  void map(std::size_t bytes, bool sparse);
  void ask_for_huge_pages(std::size_t from_byte) const;

  void* data_ = nullptr;
  std::size_t bytes_ = 0;
  std::size_t committed_ = 0;
  bool is_mapped_ = false;
};

}  // namespace gamechest
