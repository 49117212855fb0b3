// The regions that stages compute and touch, as seen from any site that encloses them.
#pragma once

#include "lowering/marks.h"
#include "lowering/plan/plan.h"

#include <map>
#include <optional>
#include <tuple>

namespace sylvite::lowering {

/// Grows a box, which may not exist yet, to hold another.
void include(Builder& builder, std::optional<Box>& box, const Box& more);

/// Works on the graph of stages, and finds each region once. Consumers must be planned first.
class Regions {
public:
  explicit Regions(Context& context);

  /// What the consumers of an instance need of it during one visit to a site, as its `bound` and
  /// `align_bounds` enlarge it. `points` is Required or Window.
  const Box& needed(Instance& instance, Site& site, Points points);

  /// The range of each variable of each stage, for the Func to have its values in `region`.
  std::vector<Box> stage_domains(const Func& func, Site& site, Box region);

  /// The range of each variable of a nest's stage during one visit to a site.
  const Box& variables(Nest& nest, Site& site) {
    return view(nest, site, Points::Required).variables();
  }

  /// What some nests access of a source during one visit to a site.
  Box accessed(const Source& source, std::span<Nest* const> nests, Site& site, Points points);

  /// What the stages of an instance load and store of its own Func during one visit to a site.
  Box touched_by_itself(Instance& instance, Site& site);

  /// Bounds on an expression of the `inner` site that hold throughout one visit to `outer`.
  Interval lift(Expr e, Site& inner, Site& outer);

  /// Keeps the ends of a box small, without losing a constant extent.
  Box name(const Source& source, Site& site, Box box, std::string_view suffix = {});

  MarkRemover& without_promises() { return without_promises_; }

private:
  /// The ranges of a stage's variables, and bounds of expressions over them.
  class View {
  public:
    View(Builder& builder, const Stage& stage, Box variables);
    View(const View&) = delete;
    View& operator=(const View&) = delete;

    const Box& variables() const { return variables_; }
    Interval bounds(Expr e) { return analysis_(relaxed(e)); }
    /// Grows `box` to hold the points that a list of coordinates reaches.
    void include(std::optional<Box>& box, std::span<const Expr> coordinates);

  private:
    Expr relaxed(Expr e);

    Builder& builder_;
    Box variables_;
    ir::ExprMap<Expr> relaxed_;
    ir::IntervalAnalysis analysis_;
  };

  /// One end of what an extern stage says that it needs for a region.
  struct Answer {
    const Stage* stage = nullptr;
    Box region;
    const Source* source = nullptr;
    size_t dimension = 0;
    bool is_min = false;
  };

  Box lift(Box box, Site& inner, Site& outer);
  View& view(Nest& nest, Site& site, Points points);
  const std::map<const Source*, Box>& query(const Stage& stage, Site& site, const Box& region);
  Box variables_from(Nest& nest, Site& site, Points points);
  Box touched_variables(Nest& nest, Site& site, Points points);
  Box narrow_by_predicates(const Stage& stage, Box variables);
  Box apply_bounds(Instance& instance, Box box, Site& site, Points points);
  void refuse_unbounded(const Source& source, const Stage& reader, const Box& box);

  Context& context_;
  Builder& builder_;
  MarkRemover without_promises_;
  std::map<std::tuple<const Instance*, const Site*, Points>, Box> needed_;
  std::map<std::tuple<const Instance*, const Site*, Points>, std::vector<Box>> domains_;
  std::map<std::tuple<const Nest*, const Site*, Points>, View> views_;
  std::map<std::pair<const Site*, const Site*>, ir::IntervalAnalysis> lifts_;
  /// The answers of extern stages, by the ids of the ends of the region asked about.
  std::map<std::tuple<const Stage*, const Site*, std::vector<uint32_t>>,
           std::map<const Source*, Box>>
      queries_;
  std::map<const Symbol*, Answer> answers_;
};

} // namespace sylvite::lowering
