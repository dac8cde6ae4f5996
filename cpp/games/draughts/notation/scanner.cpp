#include "games/draughts/notation/scanner.hpp"

#include <utility>

namespace gamechest {
namespace {

// The spaces are all that Python's `str.split` knows, and two with no width.
constexpr std::pair<std::string_view, char> kLookalikes[] = {
    {"\u0085", ' '}, {"\u00A0", ' '}, {"\u1680", ' '}, {"\u2000", ' '},  {"\u2001", ' '},
    {"\u2002", ' '}, {"\u2003", ' '}, {"\u2004", ' '}, {"\u2005", ' '},  {"\u2006", ' '},
    {"\u2007", ' '}, {"\u2008", ' '}, {"\u2009", ' '}, {"\u200A", ' '},  {"\u200B", ' '},
    {"\u2028", ' '}, {"\u2029", ' '}, {"\u202F", ' '}, {"\u205F", ' '},  {"\u3000", ' '},
    {"\uFEFF", ' '}, {"\u201C", '"'}, {"\u201D", '"'}, {"\u2018", '\''}, {"\u2019", '\''},
    {"\u2010", '-'}, {"\u2011", '-'}, {"\u2012", '-'}, {"\u2013", '-'},  {"\u2014", '-'},
    {"\u2015", '-'}, {"\u2212", '-'}, {"\u00D7", 'X'},
};

bool is_control_space(char symbol) {
  return (symbol >= '\t' && symbol <= '\r') || (symbol >= '\x1C' && symbol <= '\x1F');
}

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
    plain += is_control_space(symbol) ? ' ' : symbol;
    text.remove_prefix(length);
  }
  return plain;
}

}  // namespace gamechest
