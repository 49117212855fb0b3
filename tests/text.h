// Searches of text, for checks of messages, IR and assembly.
#pragma once

#include <cctype>
#include <string>
#include <string_view>

namespace sylvite::testing {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline int occurrences(std::string_view text, std::string_view part) {
  int count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; at += part.size())
    ++count;
  return count;
}

inline std::string replaced(std::string text, std::string_view old, std::string_view fresh) {
  for (size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size()) {
    text.replace(at, old.size(), fresh);
  }
  return text;
}

/// Funcs and Vars that have no names get new numbers each time. This drops the digits of every
/// name, and the white space that their lengths decide, but keeps the constants.
inline std::string without_serial_numbers(std::string_view text) {
  std::string result;
  bool is_in_name = false;
  for (const unsigned char letter : text) {
    const bool is_serial = is_in_name && std::isdigit(letter);
    is_in_name = is_serial || std::isalpha(letter) || letter == '_' || letter == '$';
    if (!is_serial && !std::isspace(letter)) result += static_cast<char>(letter);
  }
  return result;
}

} // namespace sylvite::testing
