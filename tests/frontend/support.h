// Random data, and checks of values and of errors, for tests that use only the public API.
#pragma once

#include "Halide.h"
#include "text.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

namespace sylvite::testing {

/// Integers cover their whole range, with many near its ends and near zero.
template <typename T>
Buffer<T> random_buffer(const std::vector<int>& extents, unsigned seed) {
  std::mt19937_64 random(seed);
  Buffer<T> buffer(extents);
  buffer.for_each_value([&](T& value) {
    const uint64_t bits = random();
    const uint64_t near = bits >> 8 & 3;
    switch (bits % 6) {
    case 0: value = static_cast<T>(std::numeric_limits<T>::min() + near); break;
    case 1: value = static_cast<T>(std::numeric_limits<T>::max() - near); break;
    case 2: value = static_cast<T>(near - 1); break;
    default: value = static_cast<T>(random());
    }
  });
  return buffer;
}

template <typename T>
Buffer<T> uniform_buffer(const std::vector<int>& extents, double low, double high, unsigned seed) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<double> distribution(low, high);
  Buffer<T> buffer(extents);
  buffer.for_each_value([&](T& value) { value = static_cast<T>(distribution(random)); });
  return buffer;
}

/// `expected` takes one coordinate or two. Only the first difference is reported.
template <typename T, typename Expected>
void check_values(const Buffer<>& untyped, const Expected& expected) {
  const Buffer<T> actual = untyped;
  bool same = true;
  actual.for_each_element([&](const int* point) {
    T wanted{};
    if constexpr (std::is_invocable_v<Expected, int>) {
      wanted = static_cast<T>(expected(point[0]));
    } else {
      wanted = static_cast<T>(expected(point[0], point[1]));
    }
    if (!same || actual(point) == wanted) return;
    same = false;
    MESSAGE("at x = ", point[0], ": ", +actual(point), " instead of ", +wanted);
  });
  CHECK(same);
}

/// The message of the exception of that type that the action throws, or nothing.
template <typename Exception = CompileError, typename Action>
std::string message_of(const Action& action) {
  try {
    action();
  } catch (const Exception& error) {
    return error.what();
  }
  return "";
}

/// The action, written on the caller's line, is a CompileError there that mentions the words.
template <typename Action>
void check_refused(const Action& action, const std::string& words,
                   SourceLocation line = SourceLocation::current()) {
  const std::string message = message_of(action);
  INFO("line ", line.line, ": ", message);
  CHECK(message.starts_with(line.file + (":" + std::to_string(line.line)) + ": error: "));
  CHECK(message.find(words) != std::string::npos);
}

} // namespace sylvite::testing
