#include "lowering/loops/steps.h"

#include <algorithm>
#include <set>

namespace sylvite::lowering {

std::vector<const Nest*> companions(const Nest& nest) {
  const std::vector<Nest*>& owners = nest.sites.front()->owners;
  return {owners.rbegin(), owners.rend()};
}

Steps::Steps(const Site& site) : site_(site) {
  // The Funcs of a group are adjacent, so it ends when none of its stages waits for a companion.
  std::set<const Instance*> awaited;
  for (auto next = site.instances.rbegin(); next != site.instances.rend(); ++next) {
    if (awaited.empty()) groups_.emplace_back();
    groups_.back().push_back(*next);
    steps_[*next] = groups_.size() - 1;
    awaited.erase(*next);
    for (const std::vector<Nest*>& variants : (*next)->nests) {
      for (const Nest* companion : variants.front()->sites.front()->owners) {
        if (!steps_.contains(&companion->instance)) awaited.insert(&companion->instance);
      }
    }
  }
}

size_t Steps::step_of(const Nest& nest) const {
  const Nest* outer = &nest;
  while (outer->level_of(site_) < 0) {
    if (&outer->instance.site == &site_) return steps_.at(&outer->instance);
    outer = outer->instance.site.owners.front();
  }
  return body();
}

std::pair<size_t, size_t> Steps::lifetime(const Instance& instance) const {
  const size_t first = step_of(*instance.nests.front().front());
  size_t last = first;
  for (const Nest* consumer : instance.consumers) last = std::max(last, step_of(*consumer));
  return {first, last};
}

std::pair<size_t, size_t> Steps::lifetime(const Storage& storage) const {
  std::pair<size_t, size_t> whole{body(), 0};
  for (const Instance* instance : storage.instances) {
    const auto [first, last] = lifetime(*instance);
    whole = {std::min(whole.first, first), std::max(whole.second, last)};
  }
  return whole;
}

} // namespace sylvite::lowering
