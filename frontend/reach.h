// Everything that a program's code depends on, and whether any of it has changed since.
#pragma once

#include "frontend/access.h"

#include <memory>
#include <vector>

namespace sylvite::frontend {

class Reach {
public:
  /// Freezes each Func that it finds, and brings the shape of each Buffer up to date.
  explicit Reach(const pipeline::Program& program);

  /// In order of discovery, so the same for every run of a program.
  const std::vector<std::shared_ptr<Function>>& functions() const { return functions_; }
  const std::vector<std::shared_ptr<Parameter>>& parameters() const { return parameters_; }

  /// Whether code that was compiled when this was made is still right. It takes time in proportion
  /// to the number of Funcs and parameters, not to the size of their definitions.
  bool is_current() const;

private:
  class Search;

  struct Stamp {
    std::shared_ptr<const uint64_t> revision;
    uint64_t seen;
  };

  std::vector<std::shared_ptr<Function>> functions_;
  std::vector<std::shared_ptr<Parameter>> parameters_;
  std::vector<Stamp> stamps_;
};

} // namespace sylvite::frontend
