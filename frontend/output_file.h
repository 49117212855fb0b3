// Writes files that appear whole or not at all.
#pragma once

#include <sylvite/error.h>

#include <string>
#include <string_view>

namespace sylvite::frontend {

/// A path that names a device or a link, such as /dev/stdout, is written through instead.
void write_file(const std::string& path, std::string_view bytes, SourceLocation site);

} // namespace sylvite::frontend
