// Many games at once, for arrays of packed rows. Any words are safe to pass: each row is checked.
#pragma once

#include <array>
#include <memory>

#include "draughts/variants.hpp"
#include "mnk/rules.hpp"

namespace gamechest {

// The games from index `begin` up to `end`.
struct Range {
  std::size_t begin, end;
};

struct StepArrays {
  const std::int64_t* actions;
  void* next_rows;
  float* rewards;  // For each seat: 1 or -1 in the step that decides a game, and otherwise 0.
  bool* done;
};

// Every array has an entry for each game, and a range says which to work on.
class BatchRules {
 public:
  struct Layout {
    int players, num_actions;
    int word_size, width;  // Of a row.
    std::array<int, 3> observation;
  };

  static std::unique_ptr<BatchRules> of(const DraughtsRules& rules);
  static std::unique_ptr<BatchRules> of(const Mnk& rules);

  virtual ~BatchRules() = default;
  virtual Layout layout() const = 0;
  virtual void legal_mask(const void* rows, Range range, bool* masks) const = 0;
  virtual void observe(const void* rows, Range range, float* observations) const = 0;

  // Returns the index of the first game whose action is not legal, or the end of the range. A
  // finished game stays as it is, whatever its action.
  virtual std::size_t step(const void* rows, Range range, const StepArrays& arrays) const = 0;
};

}  // namespace gamechest
