// Cuts a long reduction into partial results with `rfactor`, for the cores or for a vector's lanes.
#include "frontend/tuner/optimizations/optimization.h"

#include "frontend/errors.h"

namespace sylvite::tuner {
namespace {

struct Cut {
  /// With -1, all the terms go to a Func that is no output, and so may be kept in registers.
  int dim;
  int factor;
  const char* preserved; ///< The outer loop gives tasks, and the inner one lanes.
};

class TiledReduction : public Optimization {
  int count(const Candidate& candidate, int stage) const override {
    return static_cast<int>(cuts({candidate, stage}).size());
  }

  std::optional<Candidate> apply(const Candidate& candidate, int stage, int n) const override try {
    const Subject subject(candidate, stage);
    const auto [dim, factor, preserved] = cuts(subject)[n];
    const auto loop = [dim](const char* part) { return format("{}{}", dim, part); };
    Rewriter rewriter(candidate);
    const Function& function = rewriter.function(subject.step.node);
    if (dim < 0) {
      rewriter.apply(function, subject.step.index, "rfactor");
      return rewriter.finish();
    }
    rewriter.apply(function, subject.step.index, "split",
                   {loop(""), loop("o"), loop("i"), std::to_string(factor), "GuardWithIf"});
    rewriter.apply(function, subject.step.index, "rfactor", {loop(preserved), loop("part")});
    return rewriter.finish();
  } catch (const CompileError&) {
    return std::nullopt;
  }

  static std::vector<Cut> cuts(const Subject& subject) {
    const std::vector<int> rvars = subject.dims(subject.step.ordered);
    if (rvars.empty() || !subject.work || subject.work->has_effects) return {};
    if (keeps_order_of_floats(subject.node, subject.candidate.algorithm().original.target))
      return {};
    const double points = subject.step.iterations(subject.step.free);
    const double terms = subject.step.iterations(subject.step.ordered);
    std::vector<Cut> all;
    const bool was_made = !subject.node.shape && !subject.candidate.algorithm().rewrites.empty();
    if (subject.node.must_be_root && !was_made && !subject.step.scatters && terms > 1 && points > 1)
      all.push_back({-1});
    // With more points than terms, the points give the cores and the lanes enough to do.
    if (terms < 1024 || points > terms) return all;

    const Machine& machine = subject.candidate.machine();
    const double outer = subject.extent(rvars.back());
    // Whole vectors fit in a task.
    const double unit = rvars.size() == 1 ? 256 : 1;
    for (const int tasks : {machine.cores, 4 * machine.cores}) {
      const int factor = static_cast<int>(std::ceil(outer / tasks / unit) * unit);
      if (factor < outer && (all.empty() || all.back().factor != factor))
        all.push_back({rvars.back(), factor, "o"});
    }
    const int lanes = machine.vector_bytes / subject.work->narrowest;
    if (points < lanes && !subject.step.commutes && !subject.step.scatters &&
        subject.extent(rvars[0]) >= 4 * lanes) {
      all.push_back({rvars[0], lanes, "i"});
    }
    return all;
  }
};

const TiledReduction instance;

} // namespace

const Optimization& tiled_reduction = instance;

} // namespace sylvite::tuner
