// A message of any length, built in pieces.
#pragma once

#include "libc.h"

namespace sylvite::runtime {

class Text {
public:
  Text() = default;
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;
  ~Text() {
    close();
    libc::free(characters_);
  }

  /// Takes the arguments of `printf`.
  template <typename... Values>
  void add(const char* format, Values... values) {
    if (file_ != nullptr) libc::fprintf(file_, format, values...);
  }

  const char* finish() {
    close();
    return characters_ != nullptr ? characters_ : "out of memory for a message";
  }

private:
  void close() {
    if (file_ != nullptr) libc::fclose(file_);
    file_ = nullptr;
  }

  char* characters_ = nullptr;
  size_t size_ = 0;
  libc::File* file_ = libc::open_memstream(&characters_, &size_);
};

} // namespace sylvite::runtime
