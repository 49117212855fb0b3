// A Func that compiled code gets from a C function, and the interpreter from a formula.
#pragma once

#include "fuzz/generate.h"

namespace sylvite::fuzz {

/// Each point is the exclusive or of the producer there and a few steps away. The producer has one
/// component, an integer.
Definition random_extern_stage(const FuncShape& func, const FuncShape& producer, Dice& dice);

void define_extern(const Definition& definition, Objects& objects);

} // namespace sylvite::fuzz
