// A lowered pipeline: what lowering gives to code generation.
#pragma once

#include "ir/core/arena.h"
#include "ir/core/stmt.h"

#include <memory>
#include <string>
#include <vector>

namespace sylvite::pipeline {
struct Parameter;
}

namespace sylvite::lowering {

struct Provenance;

struct Argument {
  std::shared_ptr<pipeline::Parameter> parameter;
  /// A scalar's value, with the parameter's type. For a buffer, the address of its
  /// halide_buffer_t, which the body reads and writes with ordinary loads and stores.
  const ir::Symbol* symbol = nullptr;
};

/// One function, which returns 0 or the code of the Assert that failed.
///
/// Its loops are serial or parallel. Each access has one exact index, which counts elements of the
/// type that is loaded or stored. Different buffer symbols never overlap. No allocation's memory
/// is Auto, and no `likely` or `promise_clamped` is left. Loads and stores may have a real type.
struct Module {
  std::string name;
  std::unique_ptr<ir::Arena> arena;
  const ir::Symbol* context = nullptr; ///< The caller's context pointer, which handlers are given.
  std::vector<Argument> arguments;     ///< The inputs, then the outputs.
  /// Buffers that the pipeline reads and the caller did not list. An object file holds a copy.
  std::vector<Argument> constants;
  ir::Block body;
  std::shared_ptr<Provenance> provenance; ///< Null unless `lower` made the module.
};

std::string to_string(const Module& module);

} // namespace sylvite::lowering
