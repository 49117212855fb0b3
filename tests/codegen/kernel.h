// Small functions for the back end's tests, and ways to run them on any target.
#pragma once

#include "codegen/aot/signature.h"
#include "ir/core/evaluate.h"
#include "lowering/module.h"

#include <sylvite/target.h>

#include <optional>
#include <string>
#include <vector>

namespace sylvite::testing {

/// A module whose function is `int kernel(const void* in, void* out)`.
struct Kernel {
  /// The text of its body may use `in: const u8[]`, `out: u8[]` and `context`.
  explicit Kernel(const std::string& text = {});

  lowering::Module module;
  ir::Arena& arena;
  const ir::Symbol* in;
  const ir::Symbol* out;

  /// The bytes that it writes. Code that the host cannot run goes to qemu-user, and the result is
  /// empty if that cannot run it either.
  std::optional<std::string> run(const Target& target, const std::string& input, size_t out_bytes);
  /// Without the runtime.
  std::string assembly(const Target& target);
};

/// The host, the least x86-64, and the best of the other architecture that qemu runs.
std::vector<Target> runnable_targets();

/// Compiles expressions over some vectors of edge values and seeded random ones, and compares their
/// values with the evaluator's.
class Comparison {
public:
  Comparison();

  ir::Arena& arena() { return kernel_.arena; }
  /// A new value of the type. Of each three, the first two meet in every pair of edge values.
  ir::Expr input(ir::Type type);
  /// `e` is compiled, and must have the value of `meaning`, or its own if that is null.
  void add(ir::Expr e, ir::Expr meaning = {});

  /// Says so if the code for a target cannot be run here.
  void check(const std::vector<Target>& targets);
  std::string assembly(const Target& target);

private:
  struct Column {
    ir::Expr e;
    size_t offset; ///< In bytes, within a row.
    ir::Expr meaning;
  };

  struct Run {
    Target target;
    std::string output;
  };

  int row_count() const;
  ir::Expr index(ir::Type type, size_t offset, size_t row_bytes);
  void write_body();
  std::string random_input() const;
  void compare(const Column& result, const std::string& input, const std::vector<Run>& runs) const;

  Kernel kernel_;
  const ir::Symbol* row_;
  std::vector<Column> inputs_;
  std::vector<Column> results_;
};

/// For a module that was written by hand.
codegen::Signature signature_of(const lowering::Module& module);

} // namespace sylvite::testing
