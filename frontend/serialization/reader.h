// Reads the values of a document as schema.h describes them, and checks only their form.
#pragma once

#include "frontend/serialization/container.h"
#include "frontend/serialization/damage.h"
#include "frontend/serialization/schema.h"
#include "frontend/terms.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>

namespace sylvite::frontend::serialization {

/// Null reads as the empty value of any type that has one, so that is what an absent field has.
class Reader {
public:
  // What the numbers in the document refer to.
  std::vector<const char*> files;
  std::vector<TermPtr> terms;
  std::vector<std::shared_ptr<Function>> functions; ///< Null for one that is only mentioned.
  std::vector<std::shared_ptr<Parameter>> parameters;

  /// What schema.h calls for each field of an object.
  class Fields {
  public:
    Fields(Reader& reader, const Json& object) : reader_(reader), object_(object) {
      expect(object.is_object() || object.is_null(), "a record is a map");
    }

    template <typename T>
    Fields& operator()(const char* name, T& value) {
      reader_.read(find(name), value);
      return *this;
    }

    template <typename Meaning>
    void as(const char* name, int& number) {
      Meaning meaning{};
      (*this)(name, meaning);
      number = std::bit_cast<int>(meaning);
    }

    const Json& find(const char* name) {
      static const Json absent;
      const auto found = object_.find(name);
      if (found == object_.end()) return absent;
      seen_.push_back(name);
      return *found;
    }

    void require_no_others() const {
      if (seen_.size() == object_.size()) return;
      for (const auto& field : object_.items()) {
        if (std::ranges::find(seen_, field.key()) == seen_.end()) unknown(field.key());
      }
    }

  private:
    Reader& reader_;
    const Json& object_;
    std::vector<const char*> seen_;
  };

  template <typename T>
  T get(const Json& json) {
    T value{};
    read(json, value);
    return value;
  }

  static const Json::array_t& list(const Json& json) {
    static const Json::array_t none;
    expect(json.is_array() || json.is_null(), "a list is an array");
    return json.is_null() ? none : json.get_ref<const Json::array_t&>();
  }

  template <typename T>
  static const T& entry(const std::vector<T>& table, const Json& number) {
    expect(number.is_number_unsigned() && number.get<uint64_t>() < table.size(),
           "a number refers to an entry of a table, and for an operand to an earlier one");
    return table[number.get<size_t>()];
  }

  template <typename T>
  void read(const Json& json, T& value) {
    if constexpr (std::is_enum_v<T>) {
      const auto text = get<std::string>(json);
      const auto found = std::ranges::find(names<T>(), text, &Names<T>::value_type::second);
      if (found == names<T>().end()) unknown(text);
      value = found->first;
    } else if constexpr (requires { value.emplace_back(); }) {
      value.clear();
      for (const Json& element : list(json)) {
        expect(!element.is_null(), "a list has no gaps");
        read(element, value.emplace_back());
      }
    } else {
      Fields field(*this, json);
      fields(field, value);
      field.require_no_others();
    }
  }

private:
  [[noreturn]] static void unknown(const std::string& name) {
    expect(!name.empty(), "a choice has a name");
    throw LoadError(format("it uses `{:.60}`, which this version does not know", name),
                    "load it with a newer Sylvite");
  }

  template <typename T>
  void read(const Json& json, std::optional<T>& value) {
    expect(list(json).size() <= 1, "an option has at most one value");
    if (!json.empty()) value = get<T>(json[0]);
  }

  template <typename T>
  void read(const Json& json, std::shared_ptr<T>& owned) {
    using Value = std::remove_const_t<T>;
    if (!json.is_null()) owned = std::make_shared<Value>(get<Value>(json));
  }

  template <typename T>
  void read(const Json& json, std::map<std::string, T>& map) {
    expect(json.is_object() || json.is_null(), "a table by name is a map");
    for (const auto& field : json.items()) read(field.value(), map[field.key()]);
  }

  template <typename... Alternatives>
  void read(const Json& json, std::variant<Alternatives...>& choice) {
    expect(json.is_object() && json.size() == 1 && !json.front().is_null(),
           "a choice has one value");
    const std::string& name = json.begin().key();
    const bool is_known =
        ((name == tag<Alternatives> && (choice = get<Alternatives>(json.front()), true)) || ...);
    if (!is_known) unknown(name);
  }

  static void read(const Json& json, bool& flag) {
    expect(json.is_boolean() || json.is_null(), "a flag is true or false");
    flag = json == true;
  }

  static void read(const Json& json, int& number) {
    const bool fits = json.is_number_unsigned()  ? std::in_range<int>(json.get<uint64_t>())
                      : json.is_number_integer() ? std::in_range<int>(json.get<int64_t>())
                                                 : json.is_null();
    expect(fits, "a number is an integer of 32 bits");
    number = json.is_null() ? 0 : json.get<int>();
  }

  static void read(const Json& json, std::string& text) {
    expect(json.is_string() || json.is_null(), "a name is text");
    text = json.is_null() ? "" : json.get<std::string>();
  }

  static void read(const Json& json, Bytes& bytes) {
    expect(json.is_binary(), "elements are bytes");
    bytes = json.get_binary();
  }

  void read(const Json& json, ir::Type& type) {
    const auto name = get<std::string>(json);
    const std::optional<ir::Type> named = ir::parse_type(name);
    if (!named) unknown(name);
    type = *named;
    expect(type == type.storage().element(), "a type is a scalar one that memory can hold");
  }

  void read(const Json& json, halide_type_t& type) { type = public_type(get<ir::Type>(json)); }

  void read(const Json& json, Target::Feature& feature) {
    const auto name = get<std::string>(json);
    feature = Target::feature_from_name(name);
    if (feature == Target::FeatureEnd) unknown(name);
  }

  void read(const Json& json, ir::Scalar& value) {
    expect(list(json).size() == 2 && json[1].is_number_unsigned(), "a value has a type and bits");
    const auto type = get<ir::Type>(json[0]);
    const auto bits = json[1].get<uint64_t>();
    expect(std::bit_width(bits) <= type.bits, "a value fits its type");
    value = ir::Scalar::of_bits(type, bits);
  }

  void read(const Json& json, SourceLocation& location) {
    if (json.is_null()) return;
    expect(list(json).size() == 2, "a place has a file and a line");
    location = {entry(files, json[0]), get<int>(json[1])};
  }

  void read(const Json& json, TermPtr& term) {
    if (!json.is_null()) term = entry(terms, json);
  }

  void read(const Json& json, std::weak_ptr<Function>& mention) {
    if (!json.is_null()) mention = entry(functions, json);
  }

  void read(const Json& json, std::shared_ptr<Function>& function) {
    function = entry(functions, json);
    expect(function != nullptr, "a Func that is used has an entry");
  }

  void read(const Json& json, std::shared_ptr<Parameter>& parameter) {
    parameter = entry(parameters, json);
  }

  void read(const Json& json, std::shared_ptr<halide_buffer_t>& buffer) {
    buffer = restore_buffer(get<SavedBuffer>(json), buffer_bytes_);
  }

  uint64_t buffer_bytes_ = 0;
};

} // namespace sylvite::frontend::serialization
