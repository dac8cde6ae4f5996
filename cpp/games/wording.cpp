#include "games/wording.hpp"

#include <algorithm>
#include <utility>

namespace gamechest {
namespace {

constexpr std::size_t kLongestQuote = 60;

constexpr std::pair<std::string_view, char> kLookalikes[] = {
    {"\u00A0", ' '}, {"\u2009", ' '}, {"\u202F", ' '},  {"\u200B", ' '},  {"\uFEFF", ' '},
    {"\u201C", '"'}, {"\u201D", '"'}, {"\u2018", '\''}, {"\u2019", '\''}, {"\u2010", '-'},
    {"\u2011", '-'}, {"\u2013", '-'}, {"\u2014", '-'},  {"\u2212", '-'},  {"\u00D7", 'X'},
};

}  // namespace

std::string plain_upper(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    char symbol = text[0];
    std::size_t length = 1;
    if (symbol & 0x80) {
      for (const auto& [typographic, stands_for] : kLookalikes) {
        if (text.starts_with(typographic)) symbol = stands_for, length = typographic.size();
      }
    }
    if (symbol >= 'a' && symbol <= 'z') symbol -= 'a' - 'A';
    plain += symbol >= '\t' && symbol <= '\r' ? ' ' : symbol;
    text.remove_prefix(length);
  }
  return plain;
}

std::string in_quotes(std::string_view text) {
  std::string shown(text.substr(0, kLongestQuote));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return "'" + shown + (text.size() > kLongestQuote ? "...'" : "'");
}

std::string square_names(Squares set) {
  std::string names;
  for (std::uint32_t left = to_numbered(set); left; left &= left - 1) {
    if (!names.empty()) names += count(left) == 1 ? " and " : ", ";
    names += std::to_string(lowest_bit(left) + 1);
  }
  return names;
}

}  // namespace gamechest
