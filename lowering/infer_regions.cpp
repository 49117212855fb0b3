#include "lowering/passes.h"
#include "lowering/plan/nest_builder.h"
#include "lowering/plan/placement.h"
#include "lowering/plan/prefetch.h"
#include "lowering/plan/regions.h"
#include "lowering/plan/skipping.h"
#include "lowering/plan/sliding.h"
#include "lowering/plan/storage.h"
#include "lowering/provenance.h"
#include "lowering/stages/parameters.h"

#include <algorithm>

namespace sylvite::lowering {
namespace {

/// One sweep from the outputs to the inputs. When a Func's turn comes, all the loops of its
/// consumers exist, and so its places and regions follow from theirs.
class Planner {
public:
  explicit Planner(Context& context)
      : context_(context), plan_(*context.plan), regions_(context), nest_builder_(context),
        storage_planner_(context, regions_) {}

  void add(const Func& func) {
    for (Storage* storage : place(context_, func, plan_.readers[&func])) {
      for (Instance* instance : storage->instances) add_loops(*instance);
      const Box box = touched(*storage);
      if (func.is_output()) {
        storage->layout.shape = func.externals.front()->shape;
        add_footprint(func, box, context_.builder.boolean(true));
      } else {
        storage_planner_.lay_out(*storage, box);
        crop_for_extern_consumers(*storage);
      }
    }
  }

  void add(const Source& image) {
    const std::vector<Nest*>& readers = plan_.readers[&image];
    if (readers.empty()) return;
    Builder& builder = context_.builder;
    Expr is_reached = builder.boolean(false);
    for (const Nest* reader : readers) {
      is_reached = builder.either(is_reached, reader->is_reached(builder, plan_.root()));
    }
    add_footprint(image, regions_.accessed(image, readers, plan_.root(), Points::Read), is_reached);
  }

  /// Adds what had to wait until every Func was planned.
  void finish() {
    for (Nest& nest : plan_.nests) add_prefetches(context_, regions_, nest);
    Block& bindings = plan_.root().bindings;
    for (const Site& site : plan_.sites) {
      if (!site.warm_up) continue;
      bindings.insert(bindings.begin(),
                      ir::Let{site.warm_up, context_.builder.coordinate(site.warm_up_needed)});
    }
  }

private:
  /// An extern stage sees a folded input through a descriptor of just the part that it asks for.
  void crop_for_extern_consumers(const Storage& storage) {
    const std::vector<Expr>& folds = storage.layout.folds;
    if (std::count(folds.begin(), folds.end(), Expr()) == std::ssize(folds)) return;
    for (const Instance* instance : storage.instances) {
      for (Nest* nest : instance->consumers) {
        if (!nest->stage.func->is_extern()) continue;
        nest->folded_inputs[&storage.func] =
            regions_.accessed(storage.func, {&nest, 1}, *nest->sites.back(), Points::Read);
      }
    }
  }

  void add_loops(Instance& instance) {
    const Func& func = instance.func;
    instance.region = regions_.needed(instance, instance.site, Points::Required);
    find_when_needed(context_, regions_, instance);
    slide(context_, regions_, instance);
    const std::vector<Box> domains = regions_.stage_domains(func, instance.site, instance.region);
    for (const Stage& stage : func.stages) {
      instance.nests.push_back(nest_builder_.build(instance, stage, domains[stage.index]));
      for (Nest* nest : instance.nests.back()) {
        for (const Read& read : nest->variant.reads) {
          if (read.source != &func) plan_.readers[read.source].push_back(nest);
        }
      }
    }
  }

  Box touched(Storage& storage) {
    std::optional<Box> box;
    for (Instance* instance : storage.instances) {
      include(context_.builder, box, regions_.touched_by_itself(*instance, storage.site));
      if (instance->consumers.empty()) continue;
      const Box read =
          regions_.accessed(storage.func, instance->consumers, storage.site, Points::Read);
      for (size_t d = 0; d < read.size(); ++d) {
        if (is_within_bound(*instance, d, read[d])) continue;
        (*box)[d] = ir::hull(context_.builder, (*box)[d], read[d]);
      }
    }
    return box.value();
  }

  /// Whether the check of a `bound` shows that these reads stay inside what is computed.
  bool is_within_bound(Instance& instance, size_t dimension, const Interval& read) {
    const Func& func = instance.func;
    return func.schedule().dimensions[dimension].extent && instance.slides.empty() &&
           read == regions_.accessed(func, instance.consumers, instance.storage->site,
                                     Points::Required)[dimension];
  }

  void add_footprint(const Source& source, Box box, Expr is_reached) {
    for (Interval& range : box) range = regions_.without_promises()(range);
    plan_.footprints.push_back(
        {source, regions_.name(source, plan_.root(), box, ".required"), is_reached});
  }

  Context& context_;
  Plan& plan_;
  Regions regions_;
  NestBuilder nest_builder_;
  StoragePlanner storage_planner_;
};

} // namespace

void infer_regions(Context& context) {
  Planner planner(context);
  const StageGraph& graph = *context.graph;
  for (auto func = graph.funcs.rbegin(); func != graph.funcs.rend(); ++func) planner.add(*func);
  for (const Source& image : graph.images) planner.add(image);
  planner.finish();
  context.module.provenance->record(*context.plan);
}

} // namespace sylvite::lowering
