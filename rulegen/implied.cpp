#include "rulegen/implied.h"

#include "verifier/matching.h"

#include <algorithm>

namespace sylvite::rulegen {

using namespace ir;
using namespace verifier;

namespace {

/// Rewrites the sides of one rule with the others, from the leaves up as the simplifier does.
class Rewriter {
public:
  Rewriter(Firing& firing, std::span<const Citation> rules, std::vector<Citation>& used)
      : firing_(firing), rules_(rules), used_(used) {}

  Expr rewrite(Expr e) {
    if (e.operands().empty() || is_constant(e)) return e;
    if (const Expr* known = done_.find(e)) return *known;
    const Expr result =
        rewrite_root(map_operands(firing_.logic().arena(), e, [&](Expr x) { return rewrite(x); }));
    done_.set(e, result);
    return result;
  }

private:
  Expr rewrite_root(Expr e) {
    const bool folds = info(e.op()).category <= Category::Derived && !e.type().is_vector();
    if (folds && std::ranges::all_of(e.operands(), is_constant)) {
      return firing_.logic().arena().make(Op::Query, e.type(), {e},
                                          static_cast<Payload>(Query::Fold));
    }
    for (const Citation& other : rules_) {
      for (const Instance& instance : other.rule->instances) {
        const Expr result = steps_left_ > 0 ? firing_.apply(*other.file, instance, e) : Expr{};
        if (!result) continue;
        --steps_left_;
        if (std::ranges::count(used_, other) == 0) used_.push_back(other);
        return rewrite(result);
      }
    }
    return e;
  }

  Firing& firing_;
  std::span<const Citation> rules_;
  std::vector<Citation>& used_;
  ExprMap<Expr> done_;
  int steps_left_ = 50; ///< These rules may not have been checked, so they may loop.
};

} // namespace

std::vector<Citation> find_implying_rules(std::span<const RuleFile> files, Citation rule) {
  const RuleSet set = rule.file->set;
  if (set != RuleSet::Simplify && set != RuleSet::Lift) return {};
  std::vector<Citation> others;
  for (const RuleFile& file : files) {
    for (const Rule& other : file.rules) {
      if (file.set == set && &other != rule.rule) others.push_back({&file, &other});
    }
  }
  Prover prover;
  std::vector<Citation> used;
  try {
    for (const Instance& instance : rule.rule->instances) {
      Firing firing(prover, *rule.file, instance);
      Rewriter rewriter(firing, others, used);
      const Expr without = rewriter.rewrite(firing.pattern());
      if (without == firing.pattern() ||
          !firing.are_alike(without, rewriter.rewrite(firing.result())))
        return {};
    }
  } catch (const Unsupported&) {
    return {};
  }
  return used;
}

} // namespace sylvite::rulegen
