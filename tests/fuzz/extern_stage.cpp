#include "fuzz/extern_stage.h"

#include "fuzz/formulas.h"

namespace sylvite::fuzz {

Definition random_extern_stage(const FuncShape& func, const FuncShape& producer, Dice& dice) {
  const ExternStage stage{producer.name, dice.below(func.args.size()), dice.between(-2, 2)};
  Definition definition{.func = func.name, .external = stage};
  for (const std::string& arg : func.args) definition.args.push_back(variable(arg));
  std::vector<Formula> neighbour = definition.args;
  neighbour[stage.axis] = offset(neighbour[stage.axis], stage.steps);
  definition.values.push_back({Formula::Sort::Value,
                               func.types[0],
                               "({0} ^ {1})",
                               [](Objects&, const std::vector<Expr>& x) { return x[0] ^ x[1]; },
                               {call(producer, 0, definition.args), call(producer, 0, neighbour)}});
  return definition;
}

void define_extern(const Definition& definition, Objects& objects) {
  const auto& [producer, axis, steps] = definition.external.value();
  std::vector<Var> args;
  for (const Formula& arg : definition.args) args.emplace_back(arg.pattern);
  objects.func(definition.func)
      .define_extern("xor_with_neighbour", {objects.func(producer), axis, steps},
                     definition.values[0].type, args);
}

} // namespace sylvite::fuzz
