// The pieces that error messages are made of.
#pragma once

#include <string>
#include <string_view>

#include "games/draughts/geometry/board.hpp"

namespace gamechest {

// The text in quotes, cut short and kept to one line.
std::string in_quotes(std::string_view text);

// Such as "3, 12 and 20".
std::string square_names(Bitboard set);

inline std::string colour_name(Colour colour) { return colour == kBlack ? "Black" : "White"; }

}  // namespace gamechest
