// Writes the files that `debug_to_file` asks for.
#pragma once

#include <sylvite/abi.h>

#include <string_view>

namespace sylvite::frontend {

bool is_debug_format(std::string_view path);

/// What JIT code calls as `lowering::debug_file_function`. Returns 0 or an error code.
int write_debug_file(void* context, const char* path, const halide_buffer_t* values);

} // namespace sylvite::frontend
