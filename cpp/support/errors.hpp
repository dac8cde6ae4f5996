// What the readers of positions and moves throw. Each has a Python class of the same name.
#pragma once

#include <stdexcept>
#include <string>

namespace gamechest {

struct InputError : std::invalid_argument {
  InputError(const char* python_class, const std::string& message)
      : std::invalid_argument(message), python_class(python_class) {}

  const char* python_class;
};

struct InvalidPositionError : InputError {
  explicit InvalidPositionError(const std::string& why) : InputError("InvalidPositionError", why) {}
};

struct InvalidMoveError : InputError {
  explicit InvalidMoveError(const std::string& why) : InputError("InvalidMoveError", why) {}
};

struct IllegalMoveError : InputError {
  explicit IllegalMoveError(const std::string& why) : InputError("IllegalMoveError", why) {}
};

struct AmbiguousMoveError : InputError {
  explicit AmbiguousMoveError(const std::string& why) : InputError("AmbiguousMoveError", why) {}
};

}  // namespace gamechest
