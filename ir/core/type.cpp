#include "ir/core/type.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <utility>

namespace sylvite::ir {
namespace {

using namespace types;

constexpr std::array<std::pair<std::string_view, Type>, 19> element_names{{
    {"bool", boolean},  {"i8", i8},     {"i16", i16},       {"i32", i32},         {"i64", i64},
    {"u8", u8},         {"u16", u16},   {"u32", u32},       {"u64", u64},         {"f16", f16},
    {"bf16", bf16},     {"f32", f32},   {"f64", f64},       {"exact64", exact64}, {"exact", exact},
    {"real16", real16}, {"real", real}, {"real64", real64}, {"handle", handle},
}};

/// Reads the `x8` of `i32x8`.
std::optional<int> parse_lanes(std::string_view suffix) {
  if (!suffix.starts_with('x')) return std::nullopt;
  int lanes = 0;
  const char* const end = suffix.data() + suffix.size();
  const auto [stop, error] = std::from_chars(suffix.data() + 1, end, lanes);
  if (error != std::errc{} || stop != end || lanes < 1 || lanes > Type::max_lanes) {
    return std::nullopt;
  }
  return lanes;
}

} // namespace

std::string to_string(Type type) {
  std::string text = "?";
  for (const auto& [name, element] : element_names) {
    if (element == type.element()) text = name;
  }
  if (type.has_symbolic_lanes()) return text + "xN";
  return type.is_vector() ? fmt::format("{}x{}", text, type.lanes) : text;
}

std::optional<Type> parse_type(std::string_view name) {
  for (const auto& [prefix, element] : element_names) {
    if (name == prefix) return element;
    if (!name.starts_with(prefix)) continue;
    if (const auto lanes = parse_lanes(name.substr(prefix.size()))) {
      return element.with_lanes(*lanes);
    }
  }
  return std::nullopt;
}

} // namespace sylvite::ir
