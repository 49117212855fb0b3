#include "frontend/serialization/load.h"

#include "frontend/serialization/links.h"
#include "frontend/serialization/reader.h"
#include "frontend/serialization/validate.h"
#include "ir/pipeline/ownership.h"

#include <mutex>
#include <numeric>
#include <set>

namespace sylvite::frontend::serialization {
namespace {

/// A SourceLocation does not own its file's name, so each distinct one is kept for good.
const char* lasting(const std::string& file) {
  static std::mutex mutex;
  static auto& all = *new std::set<std::string>;
  const std::lock_guard lock(mutex);
  return all.insert(file).first->c_str();
}

std::string shape_of(const Parameter& parameter) {
  const std::string type = to_string(public_type(parameter.type));
  if (parameter.kind == Parameter::Kind::Scalar) return "a scalar of type " + type;
  return format("{} of type {} with {}", is_given_at_each_call(parameter) ? "an image" : "a buffer",
                type, count_of(parameter.dimensions.size(), "dimension"));
}

class Loader {
public:
  Loader(const Json& document, const std::map<std::string, ParameterPtr>& replacements)
      : root_(reader_, document), replacements_(replacements) {}
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  /// Until they are validated, Funcs may own each other in cycles.
  ~Loader() {
    if (is_valid_) return;
    for (const auto& function : reader_.functions) {
      if (function) *function = Function();
    }
  }

  Loaded run() {
    const Json::array_t& functions = Reader::list(root_.find("funcs"));
    const Json::array_t& parameters = Reader::list(root_.find("parameters"));
    for (const Json& file : Reader::list(root_.find("files"))) {
      reader_.files.push_back(lasting(reader_.get<std::string>(file)));
    }
    // Terms refer to Funcs and to parameters, which refer to terms.
    make_empty_functions(functions);
    for (const Json& entry : parameters) reader_.parameters.push_back(parameter_for(entry));
    for (const Json& entry : Reader::list(root_.find("terms"))) add_term(entry);
    std::vector<Parameter> saved;
    for (const Json& entry : parameters) saved.push_back(reader_.get<Parameter>(entry));
    for (size_t i = 0; i < functions.size(); ++i) {
      if (reader_.functions[i]) reader_.read(functions[i], *reader_.functions[i]);
    }
    Program program;
    root_("program", program).require_no_others();
    std::erase(reader_.functions, nullptr);

    for (size_t i = 0; i < saved.size(); ++i) install(saved[i], *reader_.parameters[i]);
    validate(program, reader_.terms, reader_.functions, saved);
    restore_links(reader_.functions);
    is_valid_ = true;
    return {std::move(program), reader_.parameters};
  }

private:
  /// A Func and its stand-ins refer to each other, so they share one owner.
  void make_empty_functions(const Json::array_t& entries) {
    std::vector<size_t> family(entries.size());
    std::iota(family.begin(), family.end(), 0);
    const auto head_of = [&](size_t member) {
      while (family[member] != member) member = family[member] = family[family[member]];
      return member;
    };
    for (size_t i = 0; i < entries.size(); ++i) {
      for (const Json& wrapper : Reader::list(field_of(entries[i], "wrappers"))) {
        family[head_of(Reader::entry(family, field_of(wrapper, "replacement")))] = head_of(i);
      }
    }
    std::vector<std::shared_ptr<std::deque<Function>>> owners(entries.size());
    reader_.functions.resize(entries.size());
    for (size_t i = 0; i < entries.size(); ++i) {
      if (entries[i].is_null()) continue;
      auto& owner = owners[head_of(i)];
      if (!owner) owner = pipeline::make_function_owner();
      reader_.functions[i] = {owner, &owner->emplace_back(Function{.serial = unique_number()})};
    }
  }

  void add_term(const Json& entry) {
    Term term{Term::Undefined{}};
    reader_.read(entry, term);
    for (const TermPtr& operand : term.operands) {
      if (operand->height < ir::Arena::max_height) continue;
      throw LoadError(format("an expression is nested more than {} deep", ir::Arena::max_height));
    }
    reader_.terms.push_back(make_term(std::move(term.node), term.type, std::move(term.operands)));
  }

  const Json& field_of(const Json& object, const char* name) {
    return Reader::Fields(reader_, object).find(name);
  }

  /// The caller's parameter, or else an empty one.
  ParameterPtr parameter_for(const Json& entry) {
    const Parameter named{reader_.get<std::string>(field_of(entry, "name")),
                          reader_.get<Parameter::Kind>(field_of(entry, "kind"))};
    const auto found = replacements_.find(named.name);
    if (found == replacements_.end() || !is_given_at_each_call(named)) return make_parameter({});
    if (!replaced_.insert(found->second.get()).second) {
      throw LoadError(format("the Parameter for `{}` would replace two inputs", named.name),
                      "give each input its own name, and its own Parameter");
    }
    return found->second;
  }

  void install(const Parameter& saved, Parameter& place) const {
    if (replaced_.contains(&place)) {
      if (shape_of(saved) == shape_of(place)) return;
      throw LoadError(
          format("its `{}` is {}, but is given {}", saved.name, shape_of(saved), shape_of(place)));
    }
    const auto group = place.group;
    place = saved;
    place.group = group;
    for (TermPtr* constraint : constraints_of(place)) {
      *constraint = adopt_constraint(place, *constraint);
    }
  }

  Reader reader_;
  Reader::Fields root_;
  const std::map<std::string, ParameterPtr>& replacements_;
  std::set<const Parameter*> replaced_;
  bool is_valid_ = false;
};

} // namespace

Loaded load(std::span<const uint8_t> bytes,
            const std::map<std::string, ParameterPtr>& replacements) {
  const Json document = unpack(bytes);
  return Loader(document, replacements).run();
}

} // namespace sylvite::frontend::serialization
