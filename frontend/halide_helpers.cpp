// What Halide.h declares beyond <sylvite/sylvite.h>.
#include "frontend/halide/Halide.h"
#include "frontend/terms.h"

namespace sylvite::Internal {

void UserReport::fail() const {
  frontend::refuse(site, text.str());
}

std::string unique_name(const std::string& prefix) {
  return frontend::unique_name(prefix + "$");
}

std::string unique_name(char prefix) {
  return frontend::unique_name({&prefix, 1});
}

} // namespace sylvite::Internal
