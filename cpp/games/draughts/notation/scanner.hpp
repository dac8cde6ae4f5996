// Reading text as people type it.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace gamechest {

// The text in upper case, with typographic spaces, quotes, dashes and crosses made plain.
std::string plain_upper(std::string_view text);

// Reads plain upper-case text from left to right, skipping the spaces between its parts.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) { skip(0); }

  std::string_view rest() const { return rest_; }
  bool at_end() const { return rest_.empty(); }
  bool at(char symbol) const { return rest_.starts_with(symbol); }
  bool at_digit() const { return !at_end() && rest_[0] >= '0' && rest_[0] <= '9'; }

  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    skip(word.size());
    return true;
  }

  std::string_view take_digits() {
    const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
    skip(digits.size());
    return digits;
  }

  // Throws `Error` if the next number is not from 1 to 32.
  template <class Error>
  int take_square() {
    const std::string_view digits = take_digits();
    int number = 0;
    for (const char digit : digits) number = std::min(number * 10 + digit - '0', 99);
    if (number >= 1 && number <= 32) return number;
    throw Error("there is no square " + std::string(digits.substr(0, 20)) +
                (digits.size() > 20 ? "..." : "") + ": the squares are 1 to 32");
  }

 private:
  void skip(std::size_t length) {
    rest_.remove_prefix(length);
    while (at(' ')) rest_.remove_prefix(1);
  }

  std::string_view rest_;
};

}  // namespace gamechest
