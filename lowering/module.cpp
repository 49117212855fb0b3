#include "lowering/module.h"

#include "ir/core/text.h"

#include <fmt/core.h>

namespace sylvite::lowering {

std::string to_string(const Module& module) {
  std::string arguments;
  for (const Argument& argument : module.arguments) {
    if (!arguments.empty()) arguments += ", ";
    arguments += ir::to_string(module.arena->variable(argument.symbol));
  }
  const std::string name = ir::to_string(module.arena->string(module.name));
  return fmt::format("# pipeline {}({})\n{}", name, arguments, ir::to_string(module.body));
}

} // namespace sylvite::lowering
