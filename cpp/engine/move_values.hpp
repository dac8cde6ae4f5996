// Valuing a position's moves, by proof searches that share one call's limits.
#pragma once

#include "engine/backends/backend.hpp"

namespace gamechest {

// The answer for a move, from that for the position that it leads to.
Answer answer_before(Action move, Answer reply);

void sort_best_first(std::vector<Answer>& answers);

// Given an answer for every legal move, best first, notes whether the first is proven to be the
// only best.
void mark_only_best(std::vector<Answer>& ranking);

// An answer for each legal move, best first, if the backend knows them without a search.
std::optional<std::vector<Answer>> recall_each_move(Backend& backend, const Position& position);

// One search, which ends at the deadline. Throws Stopped if `control.stop` ended it instead.
Answer prove_within(Backend& backend, const Position& position, const Limits& limits,
                    Control& control);

// An answer for each legal move, best first, for the side that makes it. What an `earlier` call has
// proven is not searched again.
std::vector<Answer> prove_each_move(Backend& backend, const Position& position,
                                    const Limits& limits, Control& control,
                                    std::vector<Answer> earlier = {});

}  // namespace gamechest
