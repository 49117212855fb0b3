// Reads the values that are written after `name=` on a generator's command line.
#pragma once

#include <sylvite/abstract_generator.h>

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sylvite::frontend {

/// Empty unless the whole text is a number that fits.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// As in `uint8`. Anything else is refused as a value of that parameter.
Type parse_type(const std::string& text, const std::string& parameter);
/// As in `uint8`, or for a Tuple `uint8,float32`.
std::string text_of(const std::vector<Type>& types);

std::vector<std::string> split_at_commas(const std::string& text);

/// Whether the name is `autoscheduler` or `autoscheduler.option`. If so, it records the value.
bool take_autoscheduler_option(AutoschedulerParams& params, const std::string& name,
                               const std::string& value);

} // namespace sylvite::frontend
