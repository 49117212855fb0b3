// Turns a profile's samples into times, and into a table.
#pragma once

#include <sylvite/profiler.h>

namespace sylvite::runtime {

/// Divides the pipeline's time among its Funcs by their shares of the samples, which are their
/// `active_threads_denominator`s.
void share_out_time(halide_profiler_pipeline_stats& pipeline);

/// Prints a line at a time, in Halide's form, since programs read it.
void print_profile(void* context, const halide_profiler_pipeline_stats& pipeline);

} // namespace sylvite::runtime
