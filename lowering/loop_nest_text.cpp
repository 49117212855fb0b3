#include "ir/core/large_stack.h"
#include "lowering/passes.h"
#include "lowering/plan/plan.h"

#include <fmt/core.h>

namespace sylvite::lowering {
namespace {

std::string_view keyword(ir::LoopKind kind) {
  switch (kind) {
  case ir::LoopKind::Serial: return "for";
  case ir::LoopKind::Parallel: return "parallel";
  case ir::LoopKind::Vectorized: return "vectorized";
  case ir::LoopKind::Unrolled: return "unrolled";
  }
  return {};
}

class NestWriter {
public:
  /// Writes what is stored and produced at a site, and returns the indent of what consumes it.
  int write_site(const Site& site, int indent) {
    for (const Storage* storage : site.storages) {
      if (&storage->instances.front()->site != &site)
        line(indent++, "store " + storage->func.name + ":");
    }
    for (auto instance = site.instances.rbegin(); instance != site.instances.rend(); ++instance) {
      const std::string& name = (*instance)->func.name;
      line(indent, "produce " + name + ":");
      for (const std::vector<Nest*>& variants : (*instance)->nests)
        write_nest(*variants.back(), indent + 1);
      if (!(*instance)->consumers.empty()) line(indent++, "consume " + name + ":");
    }
    return indent;
  }

  std::string take_text() { return std::move(text_); }

private:
  void write_nest(const Nest& nest, int indent) {
    for (const Site* site : nest.sites) {
      if (site != nest.sites.front()) {
        const auto [min, max] = site->range;
        const std::string range =
            min.is(Op::Literal) && max.is(Op::Literal)
                ? fmt::format(" in [{}, {}]", min.facts().min, max.facts().max)
                : "";
        line(indent++, fmt::format("{} {}{}{}:", keyword(site->loop->kind), site->loop->name, range,
                                   site->is_shared() ? " (shared)" : ""));
      }
      if (site->owners.back() == &nest) indent = write_site(*site, indent);
    }
    line(indent, nest.stage.func->name + "(...) = ...");
  }

  void line(int indent, const std::string& words) {
    text_ += fmt::format("{:{}}{}\n", "", 2 * indent, words);
  }

  std::string text_;
};

} // namespace

std::string describe_loop_nest(const pipeline::Program& program, const Options& options) {
  Context context(program, options);
  NestWriter writer;
  ir::run_on_large_stack([&] {
    import_stages(context);
    check_schedules(context);
    infer_regions(context);
    writer.write_site(context.plan->root(), 0);
  });
  return writer.take_text();
}

} // namespace sylvite::lowering
