#include "text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <span>

namespace sylvite::driver {
namespace {

template <typename T>
std::optional<T> parse(std::string_view text) {
  if constexpr (std::is_same_v<T, bool>) {
    if (text == "true" || text == "1") return true;
    if (text == "false" || text == "0") return false;
    return std::nullopt;
  } else if constexpr (std::is_arithmetic_v<T>) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
  } else {
    const std::optional<double> wide = parse<double>(text);
    return wide ? std::optional(T(*wide)) : std::nullopt;
  }
}

std::string to_string(halide_type_t type, const halide_scalar_value_t& scalar) {
  std::string text;
  with_type(type, [&]<typename T>(T value) {
    std::memcpy(static_cast<void*>(&value), &scalar, sizeof value);
    text = format("{}", static_cast<std::conditional_t<std::is_arithmetic_v<T>, T, float>>(value));
  });
  return text;
}

std::string describe(const Argument& argument) {
  constexpr std::array kinds{"scalar", "input ", "output"};
  std::string line =
      format("  {} {}: {}", kinds[argument.kind], argument.name, element_name(argument.type));
  if (argument.kind != halide_argument_kind_input_scalar) {
    line += format(", {}-D", argument.dimensions);
    const std::optional<Shape> shape = estimated_shape(argument);
    if (shape && !shape->empty()) line += ", estimate " + driver::to_string(*shape);
  }
  for (const auto& [label, value] : {std::pair{"min", argument.scalar_min},
                                     {"max", argument.scalar_max},
                                     {"default", argument.scalar_def},
                                     {"estimate", argument.scalar_estimate}}) {
    if (value != nullptr) line += format(", {} {}", label, to_string(argument.type, *value));
  }
  return line + "\n";
}

} // namespace

void fail(const std::string& message, const std::string& help) {
  throw RuntimeError("error: " + message + (help.empty() ? "" : "\n  help: " + help));
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else if (c != ' ') {
      parts.back() += c;
    }
  }
  return parts;
}

halide_scalar_value_t parse_scalar(halide_type_t type, std::string_view text,
                                   std::string_view what) {
  halide_scalar_value_t scalar;
  if (type.code == halide_type_handle) {
    if (text != "nullptr" && text != "0")
      fail(format("{} is a pointer, so it can only be 0", what));
    return scalar;
  }
  with_type(type, [&]<typename T>(T) {
    const std::optional<T> value = parse<T>(text);
    if (!value)
      fail(format("{} takes a value of type {}, not `{}`", what, element_name(type), text));
    std::memcpy(&scalar.u, &*value, sizeof(T));
  });
  return scalar;
}

halide_scalar_value_t choose_scalar(const Argument& argument, std::string_view choices) {
  while (!choices.empty()) {
    const std::string_view word = choices.substr(0, choices.find(','));
    if (word != "default" && word != "estimate") {
      return parse_scalar(argument.type, choices, format("`{}`", argument.name));
    }
    const auto* value = word == "default" ? argument.scalar_def : argument.scalar_estimate;
    if (value != nullptr) return *value;
    choices.remove_prefix(std::min(word.size() + 1, choices.size()));
  }
  if (argument.type.code == halide_type_handle) return {};
  fail(format("the scalar `{}` has no value", argument.name),
       format("give one, as in {}=1", argument.name));
}

Shape parse_extents(const Argument& argument, std::string_view text) {
  const std::string problem = format("`{}` is not a shape for `{}`", text, argument.name);
  if (!text.starts_with('[') || !text.ends_with(']')) fail(problem, "write one as [640,480]");
  std::vector<int> extents;
  if (text != "[]") {
    for (const std::string& part : split(text.substr(1, text.size() - 2), ',')) {
      extents.push_back(parse<int>(part).value_or(-1));
      if (extents.back() < 0) fail(problem, "an extent is a whole number below 2^31");
    }
  }
  if (std::ssize(extents) != argument.dimensions) {
    fail(format("{}, which has {} dimensions", problem, argument.dimensions));
  }
  return Internal::dense_shape(extents);
}

std::optional<Shape> estimated_shape(const Argument& argument) {
  Shape shape;
  for (ptrdiff_t d = 0; d < argument.dimensions; ++d) {
    const int64_t* const* all = argument.buffer_estimates;
    if (all == nullptr || all[2 * d + 1] == nullptr) return std::nullopt;
    shape.emplace_back(all[2 * d] != nullptr ? *all[2 * d] : 0, *all[2 * d + 1], 0);
  }
  return Internal::packed(shape);
}

std::string to_string(const Shape& shape) {
  std::vector<int> mins;
  std::vector<int> extents;
  for (const halide_dimension_t& dimension : shape) {
    mins.push_back(dimension.min);
    extents.push_back(dimension.extent);
  }
  const std::string size = shape.empty() ? "one value" : format("{}", fmt::join(extents, " x "));
  const bool is_moved = std::ranges::any_of(mins, [](int min) { return min != 0; });
  return is_moved ? format("{} from ({})", size, fmt::join(mins, ", ")) : size;
}

std::string describe(const halide_filter_metadata_t& pipeline) {
  std::string text = format("{}, for {}\n", pipeline.name, pipeline.target);
  for (const Argument& argument : std::span(pipeline.arguments, pipeline.num_arguments)) {
    text += describe(argument);
  }
  return text;
}

} // namespace sylvite::driver
