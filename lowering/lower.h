// Turns definitions and their schedules into loops over flat memory.
#pragma once

#include "ir/pipeline/function.h"
#include "lowering/module.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace sylvite::lowering {

struct Options {
  std::string name = "pipeline";
  /// The inputs in the caller's order. Without a list, they are every parameter and Buffer that
  /// the program uses.
  std::optional<std::vector<std::shared_ptr<pipeline::Parameter>>> inputs;
  bool asserts = true;
  bool bounds_query = true;
  bool strict_float = false;
  bool large_buffers = false;
  bool fuzz_float_stores = false; ///< Clears the last bit of each float that is stored.
  bool profile = false;
  bool mangles_names = false;  ///< Whether an extern stage is a C++ function unless it says.
  bool check_promises = false; ///< Those of `unsafe_promise_clamped`.
  // As if each Func that is stored had been given that directive.
  bool trace_loads = false;
  bool trace_stores = false;
  bool trace_realizations = false;
  /// Gives the value of an expression that asks about the target.
  std::function<int(const pipeline::Term::TargetQuery&)> ask_target;
};

/// Only reads the program, so threads may lower it at once. An illegal schedule is a CompileError.
Module lower(const pipeline::Program& program, const Options& options);

/// The loops, and where each Func is produced and stored among them, as `print_loop_nest` shows.
std::string describe_loop_nest(const pipeline::Program& program, const Options& options = {});

} // namespace sylvite::lowering
