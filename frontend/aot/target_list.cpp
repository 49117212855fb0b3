#include "frontend/aot/target_list.h"

#include "frontend/errors.h"

#include <algorithm>

namespace sylvite::frontend {
namespace {

void check_pair(const Target& earlier, const Target& later, SourceLocation site) {
  const std::string both = format("`{}` and `{}`", earlier.to_string(), later.to_string());
  if (earlier == later) refuse(site, format("the target `{}` is listed twice", later.to_string()));
  if (earlier.os != later.os || earlier.arch != later.arch || earlier.bits != later.bits) {
    refuse(site, format("the targets {} differ in architecture or system", both),
           "make a library for each");
  }
  for (const auto feature : {Target::CPlusPlusMangling, Target::NoRuntime, Target::UserContext}) {
    if (earlier.has_feature(feature) == later.has_feature(feature)) continue;
    refuse(site, format("the targets {} differ in `{}`", both, Target::feature_to_name(feature)),
           "give that feature to every target or to none");
  }
  const auto needed = earlier.with_implied_features().get_features_bitset();
  if ((needed & later.with_implied_features().get_features_bitset()) == needed) {
    ir::warn({.location = site,
              .message = format("of the targets {}, the second is never chosen", both),
              .help = "list the most demanding target first"});
  }
}

} // namespace

void check_target_list(const std::vector<Target>& targets, const std::vector<std::string>& suffixes,
                       SourceLocation site) {
  if (targets.empty()) refuse(site, "the list of targets is empty");
  if (!suffixes.empty() && suffixes.size() != targets.size()) {
    refuse(site, format("the list of suffixes has {}, for {}", count_of(suffixes.size(), "item"),
                        count_of(targets.size(), "target")));
  }
  for (size_t later = 1; later < targets.size(); ++later) {
    for (size_t i = 0; i < later; ++i) check_pair(targets[i], targets[later], site);
  }
}

void require_same_arguments(const codegen::Signature& a, const codegen::Signature& b,
                            SourceLocation site) {
  const auto is_alike = [](const auto& x, const auto& y) {
    return x.kind == y.kind && x.type == y.type && x.dimensions == y.dimensions;
  };
  if (std::ranges::equal(a.arguments, b.arguments, is_alike)) return;
  refuse(site,
         format("`{}` has different arguments for `{}` and `{}`", a.name, a.target, b.target));
}

} // namespace sylvite::frontend
