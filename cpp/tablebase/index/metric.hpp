// What a table says of each position.
#pragma once

namespace gamechest {

enum class Metric {
  kWdl,  // Win, draw or loss.
  kDtw,  // That, and the depth to win: how long the game lasts under best play.
};

}  // namespace gamechest
