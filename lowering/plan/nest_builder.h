// Gives each stage of an instance its loops, some of which `compute_with` shares between stages.
#pragma once

#include "lowering/plan/plan.h"

#include <map>
#include <tuple>

namespace sylvite::lowering {

class NestBuilder {
public:
  explicit NestBuilder(Context& context);

  /// Adds a nest for each variant of a stage, whose variables range over `domains`.
  std::vector<Nest*> build(Instance& instance, const Stage& stage, const Box& domains);

private:
  bool needs_warm_up(const Stage& stage, const pipeline::Loop& loop) const;
  Site& own_site(Nest& nest, Site& parent, int level);
  Site& shared_site(Nest& nest, Site& parent, int level, size_t variant);
  Site& new_site(const Nest& nest, Site& parent, int level);
  void add_guards(Nest& nest);

  Context& context_;
  Builder& builder_;
  std::vector<const pipeline::Level*> warmed_;
  /// By the enclosing site, the stage that the others follow, and its variant.
  std::map<std::tuple<const Site*, const Stage*, size_t>, Site*> shared_;
};

} // namespace sylvite::lowering
