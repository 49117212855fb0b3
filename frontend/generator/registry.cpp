#include "frontend/generator/registry.h"

#include "frontend/errors.h"

#include <sylvite/generator.h>

namespace sylvite {

using namespace frontend;

namespace {

struct Registration {
  std::string name;
  SourceLocation site;
  GeneratorFactory factory; ///< Empty for an alias.
  std::string original;
  GeneratorParamsMap values;
};

/// Only static initializers add to it. They cannot report a mistake, so its readers do.
std::vector<Registration>& registrations() {
  static std::vector<Registration> all;
  return all;
}

} // namespace

Internal::RegisterGenerator::RegisterGenerator(const char* name, GeneratorFactory factory,
                                               CallSite site) {
  registrations().push_back({name, site, std::move(factory)});
}

Internal::RegisterGenerator::RegisterGenerator(const char* name, const char* original,
                                               GeneratorParamsMap values, CallSite site) {
  registrations().push_back({name, site, nullptr, original, std::move(values)});
}

GeneratorFactories registered_generators() {
  GeneratorFactories generators;
  const auto add = [&](const Registration& entry, const GeneratorFactory& factory) {
    if (generators.emplace(entry.name, factory).second) return;
    refuse(entry.site, format("two generators are named `{}`", entry.name));
  };
  for (const Registration& entry : registrations()) {
    if (entry.factory) add(entry, entry.factory);
  }
  // An alias may be in a file that was initialized before that of its generator.
  for (const Registration& alias : registrations()) {
    if (alias.factory) continue;
    add(alias, with_values(find_generator(generators, alias.original, alias.site), alias.values));
  }
  return generators;
}

std::vector<std::string> frontend::names_of(const GeneratorFactories& generators) {
  std::vector<std::string> names;
  for (const auto& [name, factory] : generators) names.push_back(name);
  return names;
}

const GeneratorFactory& frontend::find_generator(const GeneratorFactories& generators,
                                                 const std::string& name, SourceLocation site) {
  if (const auto found = generators.find(name); found != generators.end()) return found->second;
  refuse(site, format("there is no generator `{}`", name),
         "this program has " + quote_all(names_of(generators)));
}

GeneratorFactory frontend::with_values(const GeneratorFactory& factory,
                                       const GeneratorParamsMap& values) {
  return [=](const GeneratorContext& context) {
    std::unique_ptr<AbstractGenerator> generator = factory(context);
    generator->set_generatorparam_values(values);
    return generator;
  };
}

std::vector<std::string> Internal::GeneratorRegistry::enumerate() {
  return names_of(registered_generators());
}

std::unique_ptr<AbstractGenerator>
Internal::GeneratorRegistry::create(const std::string& name, const GeneratorContext& context,
                                    CallSite site) {
  return find_generator(registered_generators(), name, site)(context);
}

Callable create_callable_from_generator(const GeneratorContext& context, const std::string& name,
                                        const GeneratorParamsMap& values, Internal::CallSite site) {
  const GeneratorFactories generators = registered_generators();
  return with_values(find_generator(generators, name, site), values)(context)
      ->compile_to_callable();
}

Callable create_callable_from_generator(const Target& target, const std::string& name,
                                        const GeneratorParamsMap& values, Internal::CallSite site) {
  return create_callable_from_generator(GeneratorContext(target), name, values, site);
}

} // namespace sylvite
