// Memory that structures take as they grow, from a limit that they share.
#pragma once

#include <cstddef>

namespace gamechest {

// Safe to share between threads.
class MemoryBudget {
 public:
  virtual ~MemoryBudget() = default;

  virtual bool take(std::size_t bytes) = 0;
  virtual void give_back(std::size_t bytes) = 0;
};

// The most that one structure may grow to, and the budget that it must ask on the way, if any.
struct MemoryShare {
  std::size_t bytes;
  MemoryBudget* budget = nullptr;

  MemoryShare operator/(std::size_t parts) const { return {bytes / parts, budget}; }
};

// What one structure has taken. It is given back when this goes.
class Allowance {
 public:
  explicit Allowance(MemoryBudget* budget) : budget_(budget) {}
  Allowance(const Allowance&) = delete;
  ~Allowance() {
    if (budget_ && bytes_) budget_->give_back(bytes_);
  }

  std::size_t bytes() const { return bytes_; }

  bool grow_to(std::size_t bytes) {
    if (bytes <= bytes_) return true;
    if (budget_ && !budget_->take(bytes - bytes_)) return false;
    bytes_ = bytes;
    return true;
  }

 private:
  MemoryBudget* const budget_;
  std::size_t bytes_ = 0;
};

}  // namespace gamechest
