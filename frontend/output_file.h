// The front end's names for writing files whole.
#pragma once

#include "ir/core/output_file.h"

namespace sylvite::frontend {

using ir::OutputFile;
using ir::write_file;
using ir::write_files;

} // namespace sylvite::frontend
