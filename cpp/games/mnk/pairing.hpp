// A draw by pairing: if each open line holds a pair of empty cells and no cell is in two pairs, the
// defender answers a mark in a pair by taking its partner, and no line is ever completed.
#pragma once

#include "games/mnk/survey.hpp"

namespace gamechest {

// Whether it finds such pairs against the side with these marks. Failing proves nothing.
bool finds_pairing(const MnkLines& lines, Cells own, Cells other, const Prospects& prospects);

}  // namespace gamechest
