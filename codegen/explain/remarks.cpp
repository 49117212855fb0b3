// Puts what lowering recorded into words, and gathers what the critics find.
#include "codegen/explain/remarks.h"

#include "codegen/entry_points.h"
#include "codegen/explain/critics.h"
#include "ir/algebra/cancel.h"
#include "ir/algebra/substitute.h"
#include "ir/core/large_stack.h"
#include "ir/core/spelling.h"
#include "ir/core/text.h"
#include "lowering/marks.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace sylvite::codegen {
namespace {

using ir::Expr;
using ir::Op;
using lowering::Provenance;

class PlanCritic {
public:
  explicit PlanCritic(Review& review) : review_(review), builder_(review.builder) {
    for_each_stmt(review.body, [&](const ir::Stmt& stmt) {
      const auto note = [&](const auto* form) {
        if (form && !form->origin.is_edge) starts_.try_emplace(form->origin.nest, &stmt);
      };
      note(stmt.as<ir::For>());
      note(stmt.as<ir::Store>());
    });
  }

  void run() {
    const Provenance& provenance = review_.provenance;
    for (const auto& one : provenance.unslid) {
      report("slide", one, func_of(one.nest) + " does not slide along " + variable_of(one));
    }
    for (const auto& one : provenance.unfolded) {
      report("fold", one, variable_of(one) + " is not folded");
    }
    for (const auto& one : provenance.unvectorized) {
      report("scalar", one, variable_of(one) + " runs its lanes one by one");
    }
    for (const Provenance::Visit& visit : provenance.visits) look_for_overlap(visit);
  }

private:
  static std::string variable_of(const Provenance::Setback& setback) {
    return describe({setback.owner, setback.var});
  }

  std::string func_of(int nest) const { return backquoted(review_.provenance.nests.at(nest).func); }

  void report(std::string_view kind, const Provenance::Setback& setback, const std::string& what) {
    review_.remarks.push_back({kind, setback.location,
                               fmt::format("{}: {}", what, setback.obstacle->reason),
                               std::string(setback.obstacle->help), starts_[setback.nest]});
  }

  /// How many iterations compute one point. It is 1 unless the region moves evenly, one way.
  int64_t repeats_of(const Provenance::Visit& visit) {
    lowering::MarkRemover without_promises(builder_, Op::PromiseClamped);
    lowering::MarkRemover without_likely(builder_, Op::Likely);
    const auto moves = [&](const ir::Interval& range) {
      return uses(range.min, visit.variable) || uses(range.max, visit.variable);
    };
    if (std::ranges::count_if(visit.region, moves) != 1) return 1;
    const ir::Interval window =
        without_likely(without_promises(*std::ranges::find_if(visit.region, moves)));
    const Expr next = builder_.add(builder_.variable(visit.variable), 1);
    const Expr step = cancel_correlated(
        builder_, builder_.sub(substitute(builder_, window.min, visit.variable, next), window.min));
    const Expr extent = cancel_correlated(builder_, lowering::extent_of(builder_, window));
    if (!step.is(Op::Literal) || step.is_integer(0) || !extent.is(Op::Literal)) return 1;
    const ir::Facts& range = visit.variable->facts;
    const ir::Integer overlap = extent.integer() / std::max(step.integer(), -step.integer());
    return static_cast<int64_t>(std::min(overlap, ir::Integer{range.max} - range.min + 1));
  }

  /// Tiles that share a little at their borders are how schedules are meant to work.
  void look_for_overlap(const Provenance::Visit& visit) {
    if (visit.kind == ir::LoopKind::Vectorized) return;
    const int64_t repeats = repeats_of(visit);
    if (repeats < 2) return;
    const bool is_parallel = visit.kind == ir::LoopKind::Parallel;
    review_.remarks.push_back(
        {"slide", visit.location,
         fmt::format("{} does not slide along {}, so points are computed {} times: {}",
                     func_of(visit.nest), describe(visit.loop), repeats,
                     is_parallel ? "that loop is parallel" : "it is stored inside that loop"),
         is_parallel ? "split the loop into parallel strips, and store it at the strip"
                     : "store it outside that loop, with `store_at` or `store_root`",
         starts_[visit.nest]});
  }

  Review& review_;
  ir::Builder& builder_;
  std::map<int, const ir::Stmt*> starts_; ///< The first statement of each nest.
};

auto key_of(const Remark& remark) {
  const auto [file, line] = remark.location;
  return std::tuple(std::string_view(file ? file : ""), line, std::string_view(remark.message));
}

} // namespace

std::string backquoted(std::string_view name) {
  return ir::quote(name, '`');
}

std::string backquoted(Expr e) {
  return backquoted(ir::summary(e));
}

std::string describe(const ir::LoopOrigin& loop) {
  std::string_view var = loop.var;
  const std::string_view stem = var.substr(0, var.find_last_not_of("0123456789") + 1);
  if (stem != var && stem.ends_with(".v")) var = stem.substr(0, stem.size() - 2);
  return backquoted(var) + " of " + backquoted(loop.func);
}

std::vector<Remark> find_remarks(lowering::Module& module, const Target& target) {
  const Machine machine(target);
  ir::Builder builder(*module.arena);
  Review review{builder, module.body, *module.provenance, machine.target()};
  ir::run_on_large_stack([&] {
    review_vectors(review, selected_body(module, machine));
    review_loops(review);
    PlanCritic(review).run();
  });
  std::map<decltype(key_of({})), const Remark*> distinct;
  for (const Remark& remark : review.remarks) distinct.try_emplace(key_of(remark), &remark);
  std::vector<Remark> remarks;
  for (const auto& [key, remark] : distinct) remarks.push_back(*remark);
  return remarks;
}

std::string to_string(const std::vector<Remark>& remarks) {
  std::string text;
  for (const auto& [kind, location, message, help, stmt] : remarks) {
    if (location.file) text += fmt::format("{}:{}: ", location.file, location.line);
    text += fmt::format("remark: {} [{}]\n", message, kind);
    if (!help.empty()) text += fmt::format("  help: {}\n", help);
  }
  return text;
}

} // namespace sylvite::codegen
