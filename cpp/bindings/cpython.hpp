// For the types that use the CPython API directly, because a call through pybind11 costs more than
// their work does.
#pragma once

#include <string_view>

#include "bindings/module.hpp"
#include "support/errors.hpp"

namespace gamechest::bindings {

// Hands what `body` returns to Python as a new reference, or sets the error that it throws.
template <class Body>
PyObject* guarded(Body&& body) noexcept {
  try {
    return py::object(body()).release().ptr();
  } catch (...) {
    py::detail::try_translate_exceptions();
    return nullptr;
  }
}

template <class T>
T stolen(PyObject* new_reference) {
  if (!new_reference) throw py::error_already_set();
  return py::reinterpret_steal<T>(new_reference);
}

// A str as UTF-8, in which a lone surrogate is a question mark.
class Utf8 {
 public:
  explicit Utf8(PyObject* text) {
    data_ = PyUnicode_AsUTF8AndSize(text, &size_);
    if (data_) return;
    PyErr_Clear();
    encoded_ = stolen<py::object>(PyUnicode_AsEncodedString(text, "utf-8", "replace"));
    data_ = PyBytes_AS_STRING(encoded_.ptr());
    size_ = PyBytes_GET_SIZE(encoded_.ptr());
  }

  operator std::string_view() const { return {data_, std::size_t(size_)}; }

 private:
  py::object encoded_;
  const char* data_;
  Py_ssize_t size_;
};

template <class Function>
void* slot(Function* function) {
  return reinterpret_cast<void*>(function);
}

}  // namespace gamechest::bindings
