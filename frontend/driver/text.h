// The driver's errors, and the values that its user types.
#pragma once

#include <sylvite/float16.h>
#include <sylvite/metadata.h>
#include <sylvite/runtime_buffer.h>

#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sylvite::driver {

using fmt::format;
using Argument = halide_filter_argument_t;
using Internal::element_name;
using Internal::Shape;

/// Throws a RuntimeError.
[[noreturn]] void fail(const std::string& message, const std::string& help = "");

/// Calls `visit` with a zero of the C++ type. A handle is its 64 bits.
template <typename Visit>
void with_type(halide_type_t type, const Visit& visit) {
  if (type.code == halide_type_handle) type.code = halide_type_uint;
  const auto try_each = [&](auto... zeros) {
    ((type == halide_type_of<decltype(zeros)>() ? visit(zeros) : void()), ...);
  };
  try_each(bool{}, int8_t{}, int16_t{}, int32_t{}, int64_t{}, uint8_t{}, uint16_t{}, uint32_t{},
           uint64_t{}, float16_t{}, bfloat16_t{}, float{}, double{});
}

std::vector<std::string> split(std::string_view text, char separator);

/// `what` names the value in an error.
halide_scalar_value_t parse_scalar(halide_type_t type, std::string_view text,
                                   std::string_view what);

/// A value, after any of `default,` and `estimate,`: the first that the argument has is used.
halide_scalar_value_t choose_scalar(const Argument& argument, std::string_view choices);

/// Reads `[640,480]` as a dense shape for that argument.
Shape parse_extents(const Argument& argument, std::string_view text);

/// Empty unless every dimension has an estimate of its extent.
std::optional<Shape> estimated_shape(const Argument& argument);

/// As in `640 x 480 from (-1, -1)`.
std::string to_string(const Shape& shape);

/// A line on each argument.
std::string describe(const halide_filter_metadata_t& pipeline);

} // namespace sylvite::driver
