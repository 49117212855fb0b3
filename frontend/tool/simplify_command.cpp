#include "commands.h"
#include "input.h"
#include "ir/core/text.h"
#include "ir/core/traverse.h"
#include "rule_catalog.h"

#include <fmt/core.h>

#include <chrono>

namespace sylvite::tool {
namespace {

using namespace ir;

/// Interns the nodes of another arena, which lends its symbols, and simplifies them.
class Importer {
public:
  Importer(Builder& builder, const Arena& source, std::vector<Expr>& memo)
      : builder_(builder), memo_(memo) {
    memo_.assign(source.node_count(), {});
  }

  Expr operator()(Expr e) {
    Expr& known = memo_[e.id()];
    if (known) return known;
    if (e.operands().empty()) return known = builder_.arena().with_operands(e, {});
    return known = map_operands(builder_, e, std::ref(*this));
  }

private:
  Builder& builder_;
  std::vector<Expr>& memo_;
};

/// Lists the rewrites as comments, so that the output can be read back.
RuleMonitor explainer(std::string& steps, Arena& arena) {
  return [&steps, &arena, allows = monitor_from_environment()](const RuleInfo& rule, Expr matched) {
    if (allows && !allows(rule, matched)) return false;
    if (is_rewrite(rule)) {
      steps += fmt::format("# {}\n#   on {}\n", describe(rule),
                           summary(arena.with_operands(matched, matched.operands())));
    }
    return true;
  };
}

} // namespace

ExitCode run_simplify(const SimplifyOptions& options) {
  using Clock = std::chrono::steady_clock;
  Clock::duration spent{};
  std::vector<Expr> memo;
  const bool is_clean = for_each_line(options.path, [&](const Line& line) {
    if (!line.expression) {
      fmt::print("\n");
      return;
    }
    std::string steps;
    const Clock::time_point start = Clock::now();
    Arena arena;
    Builder builder(arena, options.explain ? explainer(steps, arena) : monitor_from_environment());
    const Expr result = Importer(builder, *line.arena, memo)(line.expression);
    spent += Clock::now() - start;
    fmt::print("{}{}\n", steps, to_string(result));
  });
  if (options.stats) {
    std::fflush(stdout);
    fmt::print(stderr, "simplify_us={}\n",
               std::chrono::round<std::chrono::microseconds>(spent).count());
  }
  return is_clean ? ExitCode::Passed : ExitCode::Failed;
}

} // namespace sylvite::tool
