// A block of memory that goes back to the system as soon as it is dropped.
#pragma once

#include <cstddef>
#include <utility>

namespace gamechest {

// Aligned to 64 bytes. Both ways to make one throw std::bad_alloc.
class Buffer {
 public:
  Buffer() = default;

  // Uninitialised, for a caller that will fill all of it.
  explicit Buffer(std::size_t bytes);

  // Zeros, which take memory only as they are touched.
  static Buffer zeroed(std::size_t bytes);

  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    std::swap(is_mapped_, other.is_mapped_);
    return *this;
  }
  ~Buffer();

  void* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }

 private:
  void map(std::size_t bytes, bool sparse);
  void ask_for_huge_pages(std::size_t from_byte) const;

  void* data_ = nullptr;
  std::size_t bytes_ = 0;
  bool is_mapped_ = false;
};

}  // namespace gamechest
