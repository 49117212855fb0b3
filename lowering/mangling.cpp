#include "lowering/mangling.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace sylvite::lowering {
namespace {

/// Spells out each namespace and compound type once, and refers to it by number after that.
class Mangler {
public:
  std::string name(const std::vector<std::string>& parts) {
    std::string text;
    for (const std::string& part : parts) {
      if (!text.empty()) spelled_.push_back("N" + text);
      text += fmt::format("{}{}", part.size(), part);
    }
    return parts.size() > 1 ? "N" + text + "E" : text;
  }

  std::string type(TypeCode code) {
    if (code.size() == 1) return std::string(code);
    const auto earlier = std::ranges::find(spelled_, code);
    if (earlier != spelled_.end()) return reference(earlier - spelled_.begin());
    const bool is_derived = code[0] == 'P' || code[0] == 'K';
    std::string text = is_derived ? code[0] + type(code.substr(1)) : std::string(code);
    spelled_.emplace_back(code);
    return text;
  }

private:
  /// `S_`, `S0_`, `S1_` and so on, in base 36.
  static std::string reference(size_t index) {
    constexpr std::string_view digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (index == 0) return "S_";
    std::string number;
    for (size_t rest = index - 1; rest != 0 || number.empty(); rest /= digits.size()) {
      number.insert(0, 1, digits[rest % digits.size()]);
    }
    return "S" + number + "_";
  }

  std::vector<std::string> spelled_;
};

} // namespace

TypeCode code_of(ir::Type scalar) {
  if (scalar.is_handle()) return "Pv";
  if (scalar.is_bool()) return "b";
  const TypeCode by_size = scalar.is_floating()         ? "?tfd"
                           : scalar.is_signed_integer() ? "asil"
                                                        : "htjm";
  return by_size.substr(std::countr_zero(static_cast<unsigned>(scalar.bytes())), 1);
}

std::vector<std::string> name_parts(std::string_view qualified_name) {
  constexpr std::string_view separator = "::";
  if (qualified_name.starts_with(separator)) qualified_name.remove_prefix(separator.size());
  std::vector<std::string> parts;
  for (size_t end; (end = qualified_name.find(separator)) != std::string_view::npos;) {
    parts.emplace_back(qualified_name.substr(0, end));
    qualified_name.remove_prefix(end + separator.size());
  }
  parts.emplace_back(qualified_name);
  return parts;
}

std::string mangled(std::string_view qualified_name, std::span<const TypeCode> parameters) {
  Mangler mangler;
  std::string symbol = "_Z" + mangler.name(name_parts(qualified_name));
  for (const TypeCode parameter : parameters) symbol += mangler.type(parameter);
  return parameters.empty() ? symbol + "v" : symbol;
}

} // namespace sylvite::lowering
