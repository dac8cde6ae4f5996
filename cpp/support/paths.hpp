// Paths from the text in which Python and C callers give them.
#pragma once

#include <filesystem>
#include <string_view>

namespace gamechest {

// The text is UTF-8 on Windows, where a path made straight from a std::string would read it as
// something else. Elsewhere its bytes are kept. `path.string()` is the way back.
inline std::filesystem::path path_named(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

}  // namespace gamechest
