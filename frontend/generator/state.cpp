#include "frontend/generator/state.h"

#include "frontend/errors.h"
#include "frontend/generator/ports.h"
#include "frontend/generator/values.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace sylvite::frontend {
namespace {

thread_local Construction* innermost_construction = nullptr;

bool is_identifier(const std::string& name) {
  const auto is_part = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) &&
         std::ranges::all_of(name, is_part);
}

} // namespace

Construction::Construction() : enclosing_(std::exchange(innermost_construction, this)) {}

Construction::~Construction() {
  innermost_construction = enclosing_;
}

bool Construction::note(Internal::GeneratorParamBase* param) {
  if (innermost_construction) innermost_construction->params.push_back(param);
  return innermost_construction != nullptr;
}

bool Construction::note(Internal::Port* port) {
  if (innermost_construction) innermost_construction->ports.push_back(port);
  return innermost_construction != nullptr;
}

} // namespace sylvite::frontend

namespace sylvite::Internal {

using namespace frontend;

std::string GeneratorState::title() const {
  return name.empty() ? "the generator" : format("the generator `{}`", name);
}

void GeneratorState::claim_name(const std::string& member, SourceLocation site) {
  if (!is_identifier(member)) {
    refuse(site, format("`{}` cannot name a part of a generator", member),
           "start with a letter, and use only letters, digits and `_`");
  }
  if (std::ranges::find(names_, member) != names_.end()) {
    refuse(site, format("{} already has something named `{}`", title(), member));
  }
  names_.push_back(member);
}

void GeneratorState::claim_members(const Construction& construction, size_t size) {
  const auto start = reinterpret_cast<uintptr_t>(dynamic_cast<void*>(&generator));
  const auto is_member = [&](const void* part) {
    return reinterpret_cast<uintptr_t>(part) - start < size;
  };
  for (GeneratorParamBase* param : construction.params) {
    if (!is_member(param)) continue;
    claim_name(param->name_, param->site_);
    param->phase_ = GeneratorParamBase::Phase::Open;
    if (param != &generator.target) params_.push_back(param);
  }
  for (Port* port : construction.ports) {
    if (!is_member(port)) continue;
    claim_name(port->port_.name, port->port_.site);
    ports_.push_back(port);
  }
  phase = Phase::Created;
}

void GeneratorState::add_port(std::unique_ptr<Port> port) {
  const PortState& added = port->port_;
  if (phase != Phase::Configuring) {
    refuse(added.site, format("cannot add {} now", title_of(added)), "add it in `configure`");
  }
  claim_name(added.name, added.site);
  ports_.push_back(added_ports_.emplace_back(std::move(port)).get());
}

std::vector<PortState*> GeneratorState::ports_where(bool is_output) const {
  std::vector<PortState*> chosen;
  for (Port* port : ports_) {
    if (port->port_.is_output == is_output) chosen.push_back(&port->port_);
  }
  return chosen;
}

void GeneratorState::set(const std::string& key, const std::string& value) {
  if (phase > Phase::Created) {
    refuse({}, format("cannot set `{}`: {} has already run", key, title()));
  }
  if (take_autoscheduler_option(autoscheduler, key, value)) return;
  for (GeneratorParamBase* param : params_) {
    if (param->name_ == key) return param->set_from_text(value);
  }
  for (Port* port : ports_) {
    if (take_shape_parameter(port->port_, key, value)) return;
  }
  std::vector<std::string> keys;
  for (const auto& line : describe().parameters) {
    keys.push_back(line.item.substr(0, line.item.find('=')));
  }
  refuse({}, format("{} has no parameter `{}`", title(), key), "it has " + quote_all(keys));
}

GeneratorDescription GeneratorState::describe() const {
  GeneratorDescription description;
  for (const GeneratorParamBase* param : params_) {
    description.parameters.push_back(param->description());
  }
  for (const Port* port : ports_) {
    const PortState& state = port->port_;
    for (const auto& line : open_parameters(state)) description.parameters.push_back(line);
    (state.is_output ? description.outputs : description.inputs).push_back(description_of(state));
  }
  return description;
}

void GeneratorState::configure() {
  if (phase == Phase::Uncreated) {
    refuse({}, "a generator was constructed directly", "make it with `create(context)`");
  }
  if (phase > Phase::Created) return;
  phase = Phase::Configuring;
  generator.call_configure();
  phase = Phase::Configured;
}

void GeneratorState::run(const std::vector<InputValue>* values) {
  configure();
  if (phase != Phase::Configured) {
    refuse({}, title() + " has already run", "create another for each pipeline");
  }
  if (values && values->size() != inputs().size()) {
    refuse({}, format("{} has {}, but is applied to {}", title(),
                      count_of(inputs().size(), "input"), count_of(values->size(), "value")));
  }
  if (outputs().empty()) refuse({}, title() + " has no output", "declare an `Output` member");

  phase = Phase::Generating;
  for (GeneratorParamBase* param : params_) param->phase_ = GeneratorParamBase::Phase::Closed;
  for (size_t next = 0; Port* port : ports_) {
    if (values && !port->port_.is_output) {
      bind_to_value(port->port_, (*values)[next++]);
    } else {
      bind_to_new_handles(port->port_);
    }
    port->take_binding();
  }
  generator.call_generate();
  generator.call_schedule();
  for (const PortState* output : outputs()) check_output(*output);
  phase = Phase::Built;
}

} // namespace sylvite::Internal
