#include "frontend/serialization/save.h"

#include "frontend/parameters/buffer_parameter.h"
#include "frontend/serialization/buffers.h"
#include "frontend/serialization/damage.h"
#include "frontend/serialization/schema.h"
#include "frontend/terms.h"
#include "ir/pipeline/term_walk.h"

#include <nlohmann/json.hpp>

#include <bit>
#include <unordered_map>

namespace sylvite::frontend::serialization {
namespace {

/// Numbers things in the order in which they are first mentioned, and holds their entries.
template <typename Key>
struct Table {
  size_t number(const Key& key) {
    const auto [place, is_new] = numbers.try_emplace(key, numbers.size());
    if (is_new) entries.push_back(nullptr);
    return place->second;
  }

  std::unordered_map<Key, size_t> numbers;
  Json entries = Json::array();
};

class Writer {
public:
  Saved run(const Program& program) {
    Json document{{"program", write(program)}};
    // The lists grow as they are read. This keeps a long chain of Funcs off the stack.
    for (size_t f = 0, p = 0; f < functions_.size() || p < parameters_.size();) {
      if (f < functions_.size()) {
        add_entry(function_table_, *functions_[f++]);
      } else {
        add_entry(parameter_table_, *parameters_[p++]);
      }
    }
    document["files"] = std::move(file_table_.entries);
    document["funcs"] = std::move(function_table_.entries);
    document["parameters"] = std::move(parameter_table_.entries);
    document["terms"] = std::move(term_table_.entries);
    return {pack(document), std::move(parameters_)};
  }

private:
  /// What schema.h calls for each field of an object.
  struct Fields {
    template <typename T>
    Fields& operator()(const char* name, const T& value) {
      Json written = writer.write(value);
      const bool is_empty = written.empty() || written == false || written == Json("") ||
                            (std::is_same_v<T, int> && written == 0);
      if (!is_empty) object[name] = std::move(written);
      return *this;
    }

    template <typename Meaning>
    void as(const char* name, int number) {
      (*this)(name, std::bit_cast<Meaning>(number));
    }

    Writer& writer;
    Json object = Json::object();
  };

  template <typename T>
  void add_entry(Table<const T*>& table, const T& item) {
    Json entry = write(item);
    table.entries[table.number(&item)] = std::move(entry);
  }

  template <typename T>
  Json write(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      for (const auto& [enumerator, name] : names<T>()) {
        if (enumerator == value) return name;
      }
      ir::internal_error("an enumerator has no name to be saved under");
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
      return value;
    } else if constexpr (requires { value.begin(); }) {
      Json list = Json::array();
      for (const auto& element : value) list.push_back(write(element));
      return list;
    } else {
      Fields field{*this};
      fields(field, const_cast<T&>(value)); // The same function also loads.
      return std::move(field.object);
    }
  }

  template <typename T>
  Json write(const std::optional<T>& value) {
    return value ? Json::array({write(*value)}) : Json();
  }

  template <typename T>
  Json write(const std::shared_ptr<T>& owned) {
    return owned ? write(*owned) : Json();
  }

  template <typename T>
  Json write(const std::map<std::string, T>& map) {
    Json object = Json::object();
    for (const auto& [key, value] : map) object[key] = write(value);
    return object;
  }

  template <typename... Alternatives>
  Json write(const std::variant<Alternatives...>& choice) {
    Json object = Json::object();
    std::visit([&]<typename T>(const T& value) { object[std::string(tag<T>)] = write(value); },
               choice);
    return object;
  }

  static Json write(const Bytes& bytes) { return Json::binary(bytes); }
  static Json write(ir::Type type) { return ir::to_string(type); }
  static Json write(halide_type_t type) { return write(ir_type(Type(type).element_of(), {})); }
  static Json write(Target::Feature feature) { return Target::feature_to_name(feature); }
  static Json write(const ir::Scalar& value) {
    return Json::array({write(value.type), value.bits()});
  }

  Json write(const SourceLocation& location) {
    if (!location.file) return nullptr;
    const size_t file = file_table_.number(location.file);
    file_table_.entries[file] = location.file;
    return Json::array({file, location.line});
  }

  Json write(const TermPtr& term) {
    walk_(term);
    return term ? Json(term_table_.number(term.get())) : Json();
  }

  /// A Func that is only ever mentioned in this way is not part of the pipeline, and has no entry.
  Json write(const std::weak_ptr<Function>& mention) {
    const std::shared_ptr<Function> function = mention.lock();
    return function ? Json(function_table_.number(function.get())) : Json();
  }

  Json write(const std::shared_ptr<Function>& function) {
    if (reached_.insert(function.get()).second) functions_.push_back(function.get());
    return function_table_.number(function.get());
  }

  Json write(const std::shared_ptr<Parameter>& parameter) {
    if (reached_.insert(parameter.get()).second) {
      if (parameter->kind == Parameter::Kind::Buffer) refresh_shape(*parameter);
      parameters_.emplace_back(parameter->group.lock(), parameter.get());
    }
    return parameter_table_.number(parameter.get());
  }

  Json write(const std::shared_ptr<halide_buffer_t>& buffer) {
    return write(save_buffer(*buffer, buffer_bytes_));
  }

  Table<std::string> file_table_;
  Table<const Function*> function_table_;
  Table<const Parameter*> parameter_table_;
  Table<const Term*> term_table_;

  std::unordered_set<const void*> reached_;
  std::vector<const Function*> functions_;
  std::vector<std::shared_ptr<Parameter>> parameters_;
  uint64_t buffer_bytes_ = 0;

  /// Each term comes after its operands.
  TermWalk walk_{[this](const TermPtr& term) { add_entry(term_table_, *term); }};
};

} // namespace

Saved save(const Program& program) {
  return Writer().run(program);
}

} // namespace sylvite::frontend::serialization
