#include "frontend/generator/values.h"

#include "frontend/errors.h"

#include <sstream>

namespace sylvite::frontend {

Type parse_type(const std::string& text, const std::string& parameter) {
  std::vector<std::string> names;
  for (const Type type : {Bool(), Int(8), Int(16), Int(32), Int(64), UInt(8), UInt(16), UInt(32),
                          UInt(64), Float(16), Float(32), Float(64), BFloat(16)}) {
    if (names.emplace_back(to_string(type)) == text) return type;
  }
  refuse({}, format("`{}` cannot be `{}`", parameter, text), "the types are " + quote_all(names));
}

std::string text_of(const std::vector<Type>& types) {
  std::string text;
  for (const Type type : types) text += (text.empty() ? "" : ",") + to_string(type);
  return text;
}

std::vector<std::string> split_at_commas(const std::string& text) {
  std::vector<std::string> parts;
  std::istringstream stream(text + ",");
  for (std::string part; std::getline(stream, part, ',');) parts.push_back(part);
  return parts;
}

bool take_autoscheduler_option(AutoschedulerParams& params, const std::string& name,
                               const std::string& value) {
  constexpr std::string_view prefix = "autoscheduler.";
  if (name == "autoscheduler") {
    params.name = value;
  } else if (name.starts_with(prefix)) {
    params.extra[name.substr(prefix.size())] = value;
  } else {
    return false;
  }
  return true;
}

} // namespace sylvite::frontend
