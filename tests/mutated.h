// Damages a JSON or MessagePack document in a way that its reader may well accept.
#pragma once

#include <nlohmann/json.hpp>

#include <array>
#include <climits>
#include <random>
#include <string>
#include <vector>

namespace sylvite::testing {

/// Each value of the document, with the name of the field that it is in.
inline void list_values(nlohmann::json& value, const std::string& name,
                        std::vector<std::pair<std::string, nlohmann::json*>>& all) {
  all.emplace_back(name, &value);
  // Damage to a source location changes only a message.
  if (!value.is_structured() || name == "at" || name == "files") return;
  for (const auto& part : value.items()) {
    list_values(part.value(), value.is_object() ? part.key() : name + "[]", all);
  }
}

/// Changes a number, or makes a list shorter or longer.
inline void nudge(nlohmann::json& value, std::mt19937& random) {
  constexpr std::array<int64_t, 5> edges{0, -1, 256, INT_MAX, INT_MIN};
  if (value.is_number_integer()) {
    const int64_t neighbour = int64_t{value.get<int>()} + (random() % 2 ? 1 : -1);
    value = random() % 4 ? neighbour : edges[random() % edges.size()];
  } else if (value.is_array() && !value.empty()) {
    const size_t from = random() % value.size(), to = random() % value.size();
    if (random() % 2) return value.erase(from);
    value.insert(value.begin() + static_cast<ptrdiff_t>(to), nlohmann::json(value[from]));
  }
}

/// Removes a value, nudges it, or replaces it with another that is at home in such a field.
inline nlohmann::json mutated(nlohmann::json document, std::mt19937& random) {
  std::vector<std::pair<std::string, nlohmann::json*>> values;
  list_values(document, "", values);
  const auto chosen = values[random() % values.size()];
  nlohmann::json& value = *chosen.second;
  std::erase_if(values, [&](const auto& other) {
    return other.first != chosen.first || other.second->type() != value.type();
  });
  switch (random() % 6) {
  case 0: value = nullptr; break;
  case 1:
  case 2: nudge(value, random); break;
  default: value = nlohmann::json(*values[random() % values.size()].second);
  }
  return document;
}

} // namespace sylvite::testing
