#include "input.h"

#include <sylvite/image_io.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace sylvite::driver {
namespace {

using Runtime::Buffer;

/// Calls `set(address, point)` on each element, with x innermost whatever the layout.
void for_each_address(Buffer<>& buffer, const std::function<void(uint8_t*, const int*)>& set) {
  buffer.for_each_element(
      [&](const int* point) { set(buffer.raw_buffer()->address_of(point), point); });
}

void fill_randomly(Buffer<>& buffer, uint64_t seed) {
  std::mt19937_64 random(seed);
  with_type(buffer.type(), [&]<typename T>(T) {
    for_each_address(buffer, [&](uint8_t* address, const int*) {
      const uint64_t bits = std::is_same_v<T, bool> ? random() % 2 : random();
      constexpr double scale = std::is_integral_v<T> ? 0 : 0x1p-64;
      *reinterpret_cast<T*>(address) =
          std::is_integral_v<T> ? static_cast<T>(bits) : static_cast<T>(double(bits) * scale);
    });
  });
}

/// With `is_diagonal`, elements whose first two coordinates differ are zero.
void fill_with(Buffer<>& buffer, halide_scalar_value_t value, bool is_diagonal) {
  const halide_scalar_value_t zero;
  for_each_address(buffer, [&](uint8_t* address, const int* point) {
    const bool is_off = is_diagonal && buffer.dimensions() > 1 && point[0] != point[1];
    std::memcpy(address, is_off ? &zero : &value, buffer.type().bytes());
  });
}

Input with_shape(const Argument& argument, const std::string& shape) {
  if (shape == "auto") return {};
  if (shape != "estimate" && shape != "estimate_then_auto") return {parse_extents(argument, shape)};
  const Input input{estimated_shape(argument), true};
  if (!input.shape && shape == "estimate") {
    fail(format("the input `{}` has no estimates", argument.name), "give a shape, as in [640,480]");
  }
  return input;
}

/// The parts are a kind, a number if the kind takes one, and perhaps a shape.
Input pattern(const Argument& argument, std::vector<std::string> parts) {
  const std::string kind = parts[0];
  const auto take = [&](const std::string& otherwise) {
    if (parts.size() == 1) return otherwise;
    const std::string part = parts[1];
    parts.erase(parts.begin() + 1);
    return part;
  };
  const bool has_seed = kind == "random" && parts.size() > 1 &&
                        std::isdigit(static_cast<unsigned char>(parts[1][0])) != 0;
  const std::string number = kind == "constant" || has_seed ? take("")
                             : kind == "identity"           ? "1"
                                                            : "0";
  Input input = with_shape(argument, take("estimate_then_auto"));
  if (parts.size() > 1) fail(format("`{}` follows the shape of `{}`", parts[1], argument.name));
  if (kind == "random") {
    const uint64_t seed = parse_scalar(halide_type_of<uint64_t>(), number, "a seed").u.u64;
    input.fill = [=](Buffer<>& buffer) { fill_randomly(buffer, seed); };
  } else {
    const auto value = parse_scalar(argument.type, number, format("`{}`", argument.name));
    input.fill = [=](Buffer<>& buffer) { fill_with(buffer, value, kind == "identity"); };
  }
  return input;
}

bool is_float(halide_type_t type) {
  return type.code == halide_type_float || type.code == halide_type_bfloat;
}

Input file(const Argument& argument, const std::string& path, bool is_quiet) {
  const auto note = [&](const std::string& text) {
    if (!is_quiet) fmt::print(stderr, "note: for `{}`, {} {}\n", argument.name, path, text);
  };
  Buffer<> image = Tools::load_image(path);
  while (image.dimensions() < argument.dimensions) image.add_dimension();
  for (int d = image.dimensions() - 1; d >= argument.dimensions; --d) {
    if (image.extent(d) > 1) note(format("is cut to the first slice of its dimension {}", d));
    image.slice(d);
  }
  if (const halide_type_t held = image.type(); held != argument.type) {
    const std::string types = format("{} to {}", element_name(held), element_name(argument.type));
    const bool is_picture = held == halide_type_of<uint8_t>() || held == halide_type_of<uint16_t>();
    const bool scales = is_picture && argument.type.code != halide_type_int;
    if (!scales && !(is_float(held) && is_float(argument.type))) {
      fail(format("cannot convert {} from {} for `{}`", path, types, argument.name),
           "give a .npy file of that type");
    }
    note(format("is {} from {}", scales ? "scaled" : "converted", types));
    image = Internal::convert_samples(image.untyped(), argument.type);
  }
  return {.shape = Internal::packed(image.untyped().shape()),
          .fill = [image](Buffer<>& buffer) { buffer.copy_from(image); }};
}

} // namespace

Input parse_input(const Argument& argument, const std::string& text, bool is_quiet) {
  constexpr std::array kinds{"random", "zero", "constant", "identity"};
  constexpr std::array shapes{"auto", "estimate", "estimate_then_auto"};
  const std::vector<std::string> parts = split(text, ':');
  if (std::ranges::count(kinds, parts[0]) != 0) return pattern(argument, parts);
  if (std::ranges::count(shapes, text) != 0) return pattern(argument, {"random", text});
  return file(argument, text, is_quiet);
}

} // namespace sylvite::driver
