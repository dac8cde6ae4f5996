// The last step of finding contacts, however the pieces jump. Include it after support/bit_row.hpp.
#pragma once

namespace gamechest::GAMECHEST_ISA {

// For one row, given the columns that it doesn't overlap, that it can capture, and that can capture
// it. `steps` gives those against which it has a step.
template <bool ForRows, bool ForColumns, class Row>
[[gnu::always_inline]] inline void store_contacts(const Contacts& task, std::size_t at,
                                                  const Row& apart, const Row& prey,
                                                  const Row& hunters, auto&& steps) {
  if (ForRows && task.row_captures) prey.store(task.row_captures + at);
  if (ForColumns && task.column_captures) (apart & hunters).store(task.column_captures + at);
  if (ForColumns && task.column_free) (apart & ~hunters).store(task.column_free + at);
  if (!ForRows || !task.row_free) return;
  ((task.needs_step ? apart & steps() : apart) & ~prey).store(task.row_free + at);
}

}  // namespace gamechest::GAMECHEST_ISA
