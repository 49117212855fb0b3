// Settles the shape of a generator's inputs and outputs, and binds them.
#pragma once

#include <sylvite/generator_io.h>

#include <string>
#include <vector>

namespace sylvite::frontend {

using Internal::InputValue;
using Internal::PortState;

/// As in "the input `photo`".
std::string title_of(const PortState& port);

/// Those of `name.type`, `name.dim` and `name.size` that the declaration leaves open.
std::vector<GeneratorDescription::Line> open_parameters(const PortState& port);
GeneratorDescription::Line description_of(const PortState& port);

/// Whether `name` is one of those three for this port. If so, it is set.
bool take_shape_parameter(PortState& port, const std::string& name, const std::string& value);

/// Makes an input the arguments of the generated function, or an output a new Func.
void bind_to_new_handles(PortState& port);
/// Makes an input stand for what another pipeline supplies.
void bind_to_value(PortState& input, const InputValue& value);

/// The arguments that `bind_to_new_handles` made.
std::vector<Argument> arguments_of(const PortState& input);

/// Refuses an output that is not defined, or not as it was declared.
void check_output(const PortState& output);
/// Gives its buffers the output's name, even if it was assigned a Func that has another.
void name_output_buffers(const PortState& output);

} // namespace sylvite::frontend
