// What callers see of a function that is compiled ahead of time.
#pragma once

#include "ir/core/type.h"

#include <sylvite/metadata.h>

#include <optional>
#include <string>
#include <vector>

namespace sylvite::codegen {

struct Signature {
  /// The bits of a value, if it is given and is a constant.
  using Constant = std::optional<uint64_t>;

  struct Argument {
    std::string name;
    halide_argument_kind_t kind = halide_argument_kind_input_scalar;
    ir::Type type; ///< Of the scalar, or of an element.
    int dimensions = 0;
    Constant default_value, min, max, estimate;
    std::vector<Constant> buffer_estimates; ///< The min and the extent of each dimension in turn.

    bool is_scalar() const { return kind == halide_argument_kind_input_scalar; }
    ir::Type passed_type() const { return is_scalar() ? type : ir::types::handle; }
    halide_type_t abi_type() const;
  };

  std::string name; ///< With any namespaces, as in `photo::blur`.
  std::string target;
  /// With the target feature `user_context`, that is the first.
  std::vector<Argument> arguments;
  bool is_mangled = false;
  bool has_argv = true;
  bool has_metadata = true;

  /// Headers declare a handle as `const void*`, which takes any pointer. `define_extern` calls it
  /// as `void*`, so a C++ function with handles has a second symbol.
  std::vector<std::string> symbols() const;
  std::string argv_symbol() const;
  std::string metadata_symbol() const;
};

} // namespace sylvite::codegen
