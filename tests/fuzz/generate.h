// Makes a random algorithm, and then a random legal schedule for it.
#pragma once

#include "fuzz/case.h"
#include "fuzz/dice.h"

#include <set>

namespace sylvite::fuzz {

/// What a schedule needs to know of one definition.
struct StageShape {
  std::vector<std::string> reduction_loops; ///< Innermost first, like the next.
  std::vector<std::string> pure_loops;
  std::set<std::string> callees;
  bool is_commutative = false; ///< Its steps may run in any order, if each is atomic.
};

struct FuncShape {
  std::string name;
  std::vector<Type> types;
  std::vector<std::string> args;
  std::vector<StageShape> stages;
  std::set<std::string> sources; ///< Every Func and image that it reads, directly or not.
  bool is_extern = false;
};

/// Sliding windows and folded storage need several things at once, which chance seldom gives.
enum class Style : uint8_t { Anything, StencilChain };

/// Adds the definitions, the outputs and the runs. The Funcs are returned with producers first.
std::vector<FuncShape> add_random_algorithm(Case& trial, Style style, Dice& dice);

void add_random_schedule(Case& trial, const std::vector<FuncShape>& funcs, Style style, Dice& dice);

} // namespace sylvite::fuzz
