// Calls of the C functions that `define_extern` names, and of the one behind `debug_to_file`.
#pragma once

#include "lowering/plan/plan.h"

#include <map>

namespace sylvite::lowering {

/// Adds a bounds query to the site's bindings, and returns what it says of each input, and of the
/// region itself, which the function may enlarge. Each end is a variable.
std::map<const Source*, Box> query_extern(Context& context, const Stage& stage, Site& site,
                                          const Box& region);

/// The call that fills the region of an extern Func's instance.
Block call_extern(Context& context, const Nest& nest);

/// Takes the context, a path and a halide_buffer_t. Whoever runs the code supplies it.
inline constexpr const char* debug_file_function = "sylvite_debug_to_file";

/// The call that saves what an instance has computed, if `debug_to_file` asks for one.
Block save_for_debugging(Context& context, const Instance& instance);

} // namespace sylvite::lowering
