// Turns a program into the document that is saved.
#pragma once

#include "frontend/access.h"
#include "frontend/serialization/container.h"

namespace sylvite::frontend::serialization {

struct Saved {
  Bytes bytes;
  std::vector<std::shared_ptr<Parameter>> parameters;
};

/// The same program gives the same bytes. Throws a LoadError if they could not be loaded.
Saved save(const pipeline::Program& program);

} // namespace sylvite::frontend::serialization
