#include "lowering/lower.h"

#include "ir/algebra/auditor.h"
#include "ir/core/large_stack.h"
#include "ir/core/text.h"
#include "lowering/debug.h"
#include "lowering/limits.h"
#include "lowering/passes.h"
#include "lowering/validate.h"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cstdio>

namespace sylvite::lowering {
namespace {

struct Pass {
  std::string_view name;
  void (*run)(Context&);
  unsigned needs = 0;
  unsigned leaves = 0; ///< Besides what held before it.
};

constexpr auto passes = std::to_array<Pass>({
    {"import_stages", import_stages, 0, Imported},
    {"check_schedules", check_schedules, Imported, Legal},
    {"infer_regions", infer_regions, Legal, Planned},
    {"build_loops", build_loops, Planned, HasLoops},
    {"check_buffers", check_buffers, HasLoops, Closed},
    {"flatten", flatten, Closed, Flat},
    {"join_indices", join_indices, Flat},
    {"fork_producers", fork_producers, Flat},
    {"simplify", simplify, Closed},
    {"fix_extents", fix_extents, Flat, ConstantExtents},
    {"partition_loops", partition_loops, ConstantExtents},
    {"unroll_loops", unroll_loops, ConstantExtents, Unrolled},
    {"serialize_far_gathers", serialize_far_gathers, Flat | Unrolled},
    {"vectorize_loops", vectorize_loops, Flat | Unrolled, Vectorized},
    {"pack_events", pack_events, Vectorized},
    {"unroll_transposes", unroll_transposes, Vectorized},
    {"interleave_stores", interleave_stores, Vectorized},
    {"hoist_reductions", hoist_reductions, Vectorized},
    {"remove_hints", remove_hints, Vectorized, Plain},
    {"add_profiling", add_profiling, Plain},
});

constexpr bool are_in_order() {
  unsigned properties = 0;
  for (const Pass& pass : passes) {
    if ((pass.needs & ~properties) != 0) return false;
    properties |= pass.leaves;
  }
  return true;
}
static_assert(are_in_order());

void run_passes(Context& context) {
  const bool times = debugs("time");
  const bool dumps = debugs("dump");
  const bool validates = debugs("validate");
  std::optional<ir::Auditor> auditor;
  if (debugs("audit")) auditor.emplace(context.builder);
  unsigned properties = 0;
  for (const Pass& pass : passes) {
    if (auditor) auditor->enter(pass.name);
    const auto start = std::chrono::steady_clock::now();
    pass.run(context);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    properties |= pass.leaves;

    if (times) {
      fmt::print(stderr, "{:<22}{:>10.3f} ms{:>10} nodes\n", pass.name, time.count(),
                 context.module.arena->node_count());
    }
    if (dumps && (properties & HasLoops)) {
      fmt::print(stderr, "# after {}\n{}\n", pass.name, ir::to_string(context.module.body));
    }
    if (validates) validate(context.module, properties, pass.name);
  }
  if (auditor) {
    // Unlike fmt::print, this does not throw if the stream is closed, as the fuzzer's is.
    const std::string text =
        fmt::format("# audit of {}\n{}", context.module.name, auditor->report());
    std::fputs(text.c_str(), stderr);
  }
  if (debugs("lowered")) {
    fmt::print(stderr, "# lowered {}\n{}# end\n", context.module.name,
               ir::to_string(context.module.body));
  }
}

void check_nesting(const Block& block, const pipeline::Function& output, int depth = 0) {
  if (depth > deepest_nesting) {
    ir::fail({output.location,
              fmt::format("the loops, conditions and tasks of `{}` nest more than {} deep",
                          output.name, deepest_nesting)});
  }
  for (const Stmt& stmt : block) {
    ir::for_each_block(
        stmt, [&output, depth](const Block& inner) { check_nesting(inner, output, depth + 1); });
  }
}

} // namespace

Module lower(const pipeline::Program& program, const Options& options) {
  Module module;
  ir::run_on_large_stack([&] {
    Context context(program, options);
    run_passes(context);
    check_nesting(context.module.body, *program.outputs.front());
    module = std::move(context.module);
  });
  return module;
}

} // namespace sylvite::lowering
