// The order of the work at one site: its instances, grouped by `compute_with`, and then its body.
#pragma once

#include "lowering/plan/plan.h"

#include <map>
#include <vector>

namespace sylvite::lowering {

class Steps {
public:
  explicit Steps(const Site& site);

  /// The count of groups. The step with this number is the rest of the loop that the site is in.
  size_t body() const { return groups_.size(); }
  /// Instances that are computed together, producers first.
  const std::vector<const Instance*>& group(size_t step) const { return groups_[step]; }

  /// The step during which a nest at or inside the site runs.
  size_t step_of(const Nest& nest) const;
  /// The first step that writes it, and the last that uses it.
  std::pair<size_t, size_t> lifetime(const Instance& instance) const;
  std::pair<size_t, size_t> lifetime(const Storage& storage) const;

private:
  const Site& site_;
  std::vector<std::vector<const Instance*>> groups_;
  std::map<const Instance*, size_t> steps_;
};

/// The nests that share their outermost site with this one, itself included, parents first.
std::vector<const Nest*> companions(const Nest& nest);

} // namespace sylvite::lowering
