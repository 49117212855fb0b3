// The passes, in the order in which lower.cpp runs them. Each has a file of its name.
#pragma once

#include "lowering/context.h"

namespace sylvite::lowering {

/// Turns the definitions of stored Funcs into IR, and inlines every other Func.
void import_stages(Context& context);

/// Refuses the schedules of single stages and Funcs that cannot be carried out.
void check_schedules(Context& context);

/// Places each Func in the loops of its consumers, and finds the regions to compute and to store.
void infer_regions(Context& context);

/// Writes the plan out as statements, with a coordinate for each dimension of an access.
void build_loops(Context& context);

/// Unpacks the arguments, answers bounds queries, and checks the inputs and the outputs.
void check_buffers(Context& context);

/// Gives each access one index, and drops the promises that bounds inference needed.
void flatten(Context& context);

/// Takes quotients and remainders out of dense indices, such as those of merged loops. If only the
/// running pipeline knows that they are dense, it makes a second loop for that case.
void join_indices(Context& context);

/// Runs each `async` Func in a task of its own.
void fork_producers(Context& context);

/// Simplifies each expression with the loops and conditions around it.
void simplify(Context& context);

/// Makes vectorized and unrolled loops run from zero to a constant.
void fix_extents(Context& context);

/// Splits off the part of each loop in which its `likely` cases all hold.
void partition_loops(Context& context);

void unroll_loops(Context& context);

/// Under `large_buffers`, makes a vectorized loop serial if the 32-bit lanes of an index could
/// overflow.
void serialize_far_gathers(Context& context);

/// Turns each vectorized loop into statements on vectors.
void vectorize_loops(Context& context);

/// Puts the coordinates and the value of each trace event in memory, for the runtime to read.
void pack_events(Context& context);

/// Unrolls a short loop whose vectors run down adjacent columns, so that the back end can load
/// whole rows and transpose them.
void unroll_transposes(Context& context);

/// Merges strided vector stores that fill a range between them into one dense store.
void interleave_stores(Context& context);

/// Keeps a vector of partial results across a reduction loop, and combines its lanes afterwards.
void hoist_reductions(Context& context);

/// Drops the `likely` marks that are left, and the checks if the target has no asserts.
void remove_hints(Context& context);

/// With the option `profile`, tells the runtime which Func each thread computes, and its memory.
void add_profiling(Context& context);

} // namespace sylvite::lowering
