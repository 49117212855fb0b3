// The loop nest of a whole pipeline before it has statements: what is computed and stored where.
#pragma once

#include "lowering/plan/loop_map.h"
#include "lowering/stages/descriptor.h"
#include "lowering/stages/stage_graph.h"

#include <deque>
#include <map>
#include <vector>

namespace sylvite::lowering {

struct Instance;
struct Nest;
struct Obstacle;
struct Storage;

/// The inside of one loop, or the root.
struct Site {
  Site* parent = nullptr;
  int depth = 0;

  const pipeline::Loop* loop = nullptr;
  const Symbol* variable = nullptr; ///< Null if the loop has one iteration.
  Interval range;
  /// If the loop starts early to warm up sliding windows, its first proper iteration. Until then
  /// only the instances here run.
  Expr warm_from;
  const Symbol* warm_up = nullptr; ///< The count of early iterations, bound at the root.
  int64_t warm_up_needed = 0;
  Expr condition;            ///< For a nest's outermost site: when its variant is the one used.
  std::vector<Nest*> owners; ///< Several only under `compute_with`.

  Block bindings;                    ///< Of the regions at this site. They come first in it.
  std::vector<Instance*> instances;  ///< Computed here, consumers first.
  std::vector<Storage*> storages;    ///< Stored here, consumers first.
  std::vector<Storage*> allocations; ///< Allocated here, consumers first.

  bool is_shared() const { return owners.size() > 1; }
  ir::LoopOrigin origin() const;
  /// Whether `other` is this site or inside it.
  bool encloses(const Site& other) const;
};

/// A condition on the points of a nest. It stands just inside the loop at `level`.
struct Guard {
  Expr condition;
  int level = 0;
  bool prefers_masks = false;
};

/// The loops of one variant of a stage, at one place in the pipeline.
struct Nest {
  const Stage& stage;
  const Variant& variant;
  Instance& instance;
  LoopMap loops;
  int number = 0;           ///< Its place in the plan.
  std::vector<Site*> sites; ///< Outermost first.
  std::vector<Guard> guards;
  std::map<const Source*, const Storage*> inputs; ///< Where it finds each Func that it reads.

  /// For an extern stage, the part of each folded input that one call reads.
  std::map<const Source*, Box> folded_inputs;

  /// The position of one of its own sites, or -1 for any other.
  int level_of(const Site& site) const;
  /// When it runs in a visit to a site that encloses it: the specializations in between.
  Expr is_reached(Builder& builder, const Site& from) const;
};

/// One place where a Func is computed. A Func has several if the loop that it is computed at
/// belongs to several stages or variants.
struct Instance {
  const Func& func;
  Site& site;
  std::vector<Nest*> consumers;
  Storage* storage = nullptr;

  Box region;                        ///< What each visit to the site computes.
  std::vector<ir::Direction> slides; ///< For each dimension. Empty if it does not slide.
  std::vector<bool> foldable;        ///< Likewise, whether only the window need be kept.
  Expr is_needed;      ///< A condition on parameters. Where it is false, nothing uses the values.
  Expr is_needed_here; ///< Likewise for one visit to the site. It implies the other.
  /// Its extent over this iteration and the next, if it slides along the only loop inside its
  /// storage.
  Expr two_windows;
  /// The innermost loop that it might have slid along, and why it does not.
  std::pair<const Site*, const Obstacle*> unslid;
  Block checks;
  std::vector<std::vector<Nest*>> nests; ///< For each stage, and for each of its variants.
};

/// Where a point lies in a buffer: at the sum of `(coordinate - min) * stride`, in which a folded
/// dimension has `coordinate % fold` instead.
struct Layout {
  Shape shape;
  std::vector<Expr> folds; ///< Empty, or for each dimension a factor or null.
};

/// The position of a point, in elements from the start of the buffer.
Expr index_of(Builder& builder, const Layout& layout, std::span<const Expr> coordinates);

struct Storage {
  const Func& func;
  Site& site;
  std::vector<Instance*> instances;
  std::vector<const Symbol*> buffers;
  Layout layout;

  Site* allocated_at = nullptr; ///< `site`, unless the storage is hoisted.
  std::vector<Expr> allocated_extents;
  ir::Memory memory = ir::Memory::Heap;
  /// An `async` producer may compute the next window while this one is being read.
  bool holds_two_windows = false;
  /// The last dimension along which a window moves and that is not folded, and why.
  std::pair<int, const Obstacle*> unfolded;
  Block checks;
};

/// The components of an output each have the strides that the caller gave.
Layout layout_of(const Storage& storage, size_t component);

/// The part of an input or an output that the pipeline touches.
struct Footprint {
  const Source& source;
  Box box;
  Expr is_reached; ///< False under the specializations that do not touch it at all.
};

struct Plan {
  Plan() { sites.emplace_back(); }
  Site& root() { return sites.front(); }

  std::deque<Site> sites;
  std::deque<Nest> nests;
  std::deque<Instance> instances;
  std::deque<Storage> storages;
  std::vector<Footprint> footprints;
  std::map<const Source*, std::vector<Nest*>> readers; ///< Not the nests of a Func's own updates.
};

/// A constant that an expression never exceeds at a site.
std::optional<int64_t> upper_bound_at(ir::BoundsTracker& tracker, Expr e, const Site& site);

/// Gives an expression a name at a site if it is large, so that those built on it stay small.
Expr name_if_large(Builder& builder, Site& site, Expr e, const std::function<std::string()>& name);

} // namespace sylvite::lowering
