// Counts the instructions of one block, and then the blocks, their tails and their loops.
#include "frontend/tuner/model/cost.h"

namespace sylvite::tuner {
namespace {

/// A tile of sums is charged this many times less for its length. It is long on purpose, and its
/// copies share their operands: at the full charge, a matrix product loses its tile of registers.
constexpr double discount_for_sums = 5;

class Counter {
public:
  Counter(const Setting& setting, const Production& production)
      : setting_(setting), machine_(setting.machine), production_(production),
        step_(setting.graph.steps[production.stage]),
        work_(*setting.arrangement.works[production.stage]), nest_(production.nest) {}

  double cycles() const {
    double blocks = 1;
    double overhead = machine_.loop_start;
    for (size_t i = nest_.loops.size(); i-- > 0;) {
      if (nest_.loops[i].trips > 1) overhead += blocks * machine_.loop_start;
      blocks *= nest_.loops[i].trips;
    }
    const double block = std::max(throughput() * crowding(), latency());
    const double cold_code = machine_.loop_start * work_.size * copies() / production_.times;
    return blocks * block * (1 + tail_share()) + overhead + cold_code + allocation() + final_sums();
  }

private:
  double lanes_of(Dims uses) const {
    double count = 1;
    for (const int d : {nest_.vector_dim, nest_.reduction_dim, nest_.merged_dim}) {
      count *= has(uses, d) ? nest_.lanes[d] : 1;
    }
    return count;
  }

  double registers_for(double lanes, int bytes) const {
    return std::ceil(lanes * bytes / machine_.vector_bytes);
  }

  double copies_of(Dims uses) const {
    double count = 1;
    for (int d = 0; d < step_.dim_count; ++d) count *= has(uses, d) ? nest_.unroll[d] : 1;
    return count;
  }

  /// What does not change in the innermost loops is done outside them.
  double frequency_of(Dims uses) const {
    double share = 1;
    for (size_t i = 0; i < nest_.loops.size(); ++i) {
      const Loop& loop = nest_.loops[i];
      const bool moves =
          has(uses, loop.dim) || (loop.dim == nest_.merged_into && has(uses, nest_.merged_dim));
      if (loop.trips > 1 && (moves || !production_.levels[i].guests.empty())) break;
      share /= loop.trips;
    }
    return share;
  }

  double stride_of(int source, int dim) const {
    const Node& node = setting_.graph.nodes[source];
    if (node.shape) return std::abs((*node.shape)[dim].stride);
    const int dense = setting_.dense_dim(source);
    if (dim == dense) return 1;
    double stride = node.region[dense].extent();
    for (int d = 0; d < dim; ++d) stride *= d == dense ? 1 : node.region[d].extent();
    return stride;
  }

  /// Unrolled gathers of adjacent elements become loads and a transposition.
  double neighbours(const Load& load) const {
    for (size_t j = 0; &load != &work_.store && j < load.coordinates.size(); ++j) {
      const Form& form = load.coordinates[j];
      const int d = first_of(form.uses);
      if (d < 0 || form.uses != dim_bit(d) || form.slopes[d] != 1 || nest_.lanes[d] > 1) continue;
      if (stride_of(load.source, static_cast<int>(j)) == 1)
        return std::min(std::sqrt(nest_.unroll[d]), 2.5);
    }
    return 1;
  }

  /// For one vector, by how its lanes lie in memory.
  double access_cycles(const Load& load, double each) const {
    const double lanes = lanes_of(load.uses);
    if (lanes == 1) return each;
    const double gather =
        lanes * (machine_.gathered_lane + each - machine_.load) / neighbours(load);
    double run = 1;
    double places = 1;
    bool is_spread = false;
    bool overlaps = false;                                // Each lane has a window of its own.
    std::array<std::pair<double, double>, max_dims> axes; // Strides, and how many places each has.
    size_t count = 0;
    for (size_t j = 0; j < load.coordinates.size(); ++j) {
      const Form& form = load.coordinates[j];
      if (lanes_of((form.scrambles & ~form.saws) | form.wobbles) > 1) return gather;
      double width = 0;
      for (const int d : {nest_.vector_dim, nest_.reduction_dim, nest_.merged_dim}) {
        if (d < 0) continue;
        const double slope = std::abs(form.slopes[d]);
        const bool keeps_phase = has(nest_.aligned, d) || step_.is_rvar(d);
        if (has(form.saws, d)) {
          if (!keeps_phase) return gather;
          width += std::min<double>(nest_.lanes[d], form.tooth) - 1;
          continue;
        }
        if ((slope != std::floor(slope) || has(form.stairs, d)) && !keeps_phase) return gather;
        if (has(form.stairs, d) && std::fmod(form.stair, nest_.lanes[d]) == 0) continue;
        is_spread |= slope != 0 && slope != 1;
        overlaps |= slope == 1 && width > 0 && nest_.merged_dim < 0;
        width += slope * std::max(nest_.lanes[d] - 1, 0.0);
      }
      const double along =
          std::min(std::floor(width + 1e-3) + 1, form.period > 0 ? form.period : Span::far);
      if (along > 1) axes[count++] = {stride_of(load.source, static_cast<int>(j)), along};
    }
    std::sort(axes.begin(), axes.begin() + count);
    for (size_t j = 0; j < count; ++j) {
      const auto [stride, along] = axes[j];
      if (places == 1 && stride <= 4 * run) {
        run = stride * along;
      } else {
        places *= along;
      }
    }
    if (run * places > 4 * lanes) return gather;
    const double pieces = places * registers_for(run, load.bytes);
    const bool is_dense = places == 1 && run >= lanes - 1 && run <= lanes && !is_spread;
    if (is_dense || run * places == 1) return pieces * each;
    const double shuffles = std::max(pieces, registers_for(lanes, load.bytes));
    return std::min(pieces * each + (overlaps ? 8 : 2) * shuffles * machine_.operation, gather);
  }

  /// Unrolled copies of a stencil share most of their loads.
  double loads_in_block(const Load& load) const {
    double count = load.count * copies_of(load.uses);
    for (const Form& form : load.coordinates) {
      const int d = first_of(form.uses);
      if (form.uses != dim_bit(d) || d < 0 || nest_.lanes[d] > 1 || form.scrambles != 0) continue;
      const double taps = std::min<double>(form.offset.extent(), load.count);
      const double more = std::floor(std::abs(form.slopes[d]) * (nest_.unroll[d] - 1));
      count *= std::min((taps + more) / (taps * nest_.unroll[d]), 1.0);
    }
    return count;
  }

  /// The share of the work that is left once each unrolled copy knows which alternative it takes.
  double selected_share() const {
    double share = 1;
    for (int d = 0; d < step_.rank; ++d) {
      if (has(work_.selectors & nest_.aligned, d)) share /= std::pow(work_.periods[d], 0.8);
    }
    return share;
  }

  double arithmetic_cycles() const {
    double weight = 0;
    for (const Arithmetic& each : work_.arithmetic) {
      const double lanes = lanes_of(each.uses);
      weight += each.weight * copies_of(each.uses) * frequency_of(each.uses) *
                (each.is_scalar ? lanes : registers_for(lanes, each.bytes));
    }
    // A dot-product instruction widens, multiplies and adds at once.
    if (work_.factor_bytes > 0 && nest_.reduction_dim >= 0) {
      const bool has_words = work_.factor_bytes == 1 && nest_.lanes[nest_.reduction_dim] >= 4;
      weight *= has_words && machine_.has_byte_dot_products ? 0.1 : 0.35;
    }
    return weight * machine_.operation;
  }

  double throughput() const {
    constexpr double branch = 0.2;
    // Each term of a block goes through memory, unless LLVM can tell its sums apart.
    const double own = accumulates()      ? frequency_of(work_.store.uses)
                       : has_plain_sums() ? 1
                                          : copies_of(step_.ordered & ~work_.store.uses);
    double loading = 0;
    double kept = accumulates() ? accumulators() : 0;
    for (const Load& load : work_.loads) {
      const bool is_own = load.source == step_.node;
      const double frequency = is_own ? own : frequency_of(load.uses);
      loading += access_cycles(load, machine_.load) * loads_in_block(load) * frequency;
      if (is_own || frequency == 1 || load.uses == 0) continue;
      kept += loads_in_block(load) * registers_for(lanes_of(load.uses), load.bytes) * widening();
    }
    // What was loaded outside the loop is loaded again if there are no registers for it.
    loading += std::max(kept + 4 - machine_.registers, 0.0) * machine_.load * 1.5;
    const Load& store = work_.store;
    const double storing =
        access_cycles(store, machine_.store) * store.count * copies_of(store.uses) * own;
    // The three kinds of instruction have units of their own, and mostly overlap.
    return std::hypot(arithmetic_cycles() * selected_share(), loading * selected_share(), storing) +
           branch;
  }

  /// Factors wait in registers at twice their width, unless an instruction takes them as they are.
  int widening() const {
    return work_.factor_bytes == 1 && !machine_.has_byte_dot_products ? 2 : 1;
  }

  /// Whether the points of a block are at constant distances from each other, in dense vectors.
  bool has_plain_sums() const {
    const int dense = setting_.dense_dim(step_.node);
    if (nest_.vector_dim >= 0 && nest_.vector_dim != dense) return false;
    return nest_.is_one_block || copies_of(step_.free & ~dim_bit(dense)) == 1;
  }

  /// Whether sums stay in registers while the innermost loops run.
  bool accumulates() const {
    if (step_.ordered == 0 || frequency_of(work_.store.uses) == 1) return false;
    const bool has_own_partial_sums = nest_.reduction_dim >= 0 && nest_.vector_dim < 0;
    return has_own_partial_sums || has_plain_sums();
  }

  double accumulators() const {
    const double terms = nest_.vector_lanes() / (work_.factor_bytes > 0 ? 2 * summed_pairs() : 1);
    return work_.store.count * copies_of(work_.store.uses) *
           registers_for(std::max(terms, lanes_of(work_.store.uses)), work_.store.bytes);
  }

  double summed_pairs() const { return work_.factor_bytes == 1 ? 2 : 1; }

  /// How many times a block holds the definition's code.
  double copies() const {
    const int bytes = nest_.reduction_dim >= 0 ? work_.narrowest : std::min(work_.narrowest, 4);
    return copies_of(~Dims{0}) * registers_for(nest_.vector_lanes(), bytes);
  }

  /// Sums that do not fit in registers go through memory. Longer blocks also have longer tails, and
  /// more values to keep.
  double crowding() const {
    const double unusual = nest_.vector_dim > 0 && nest_.merged_dim < 0 ? 0.03 : 0;
    const bool sums_dots = work_.factor_bytes > 0 || !production_.levels[0].guests.empty();
    const bool is_sums = accumulates() || (step_.ordered != 0 && sums_dots);
    const double growth = machine_.code_growth / (is_sums ? discount_for_sums : 1);
    const double length = 1 + unusual + work_.size * copies() * selected_share() * growth;
    if (!accumulates()) return length * (1 + 0.06 * std::log2(copies()));
    const double operands = nest_.reduction_dim >= 0 ? machine_.registers / 2.0 + 2
                                                     : 1 + copies_of(dim_bit(nest_.vector_dim));
    const double excess = accumulators() + operands - machine_.registers;
    return length * (excess > 0 ? 1.5 + 1.5 * excess / accumulators() : 1);
  }

  /// Each step of a reduction or a scan waits for the one before, perhaps through memory.
  double latency() const {
    const auto inner =
        std::ranges::find_if(nest_.loops, [](const Loop& loop) { return loop.trips > 1; });
    if (inner == nest_.loops.end() || !has(step_.ordered, inner->dim)) return 0;
    const bool is_float = setting_.graph.nodes[step_.node].function->types[0].is_floating();
    const double forwarding = accumulates() ? 0 : is_float || nest_.vector_lanes() > 1 ? 6 : 1;
    return ((is_float ? 4 : 1) + (has_plain_sums() ? 0 : forwarding)) * copies_of(step_.ordered) +
           forwarding;
  }

  /// The blocks that are cut by an edge or by the end of the region take longer than the others.
  double tail_share() const {
    double share = 0;
    for (int d = 0; d < step_.dim_count; ++d) {
      const double block = nest_.block(d);
      if (block <= 1 || d == nest_.merged_dim || !has(step_.free | step_.ordered, d)) continue;
      const double extent = nest_.box[d].extent();
      const double whole = step_.domain[d].extent();
      const bool is_vector = nest_.lanes[d] > 1;
      const bool is_guarded = has(nest_.guarded, d);
      const double cut = is_vector ? std::max(nest_.lanes[d] / 3, 2.0) : step_.ordered != 0 ? 3 : 1;
      if (is_guarded && std::fmod(extent, block) != 0) {
        share += cut * block / std::max(extent, block);
      } else if (is_guarded && std::fmod(whole, block) != 0) {
        share += cut * block / std::max(whole, block);
      }
      if (is_vector && has(work_.edges, d))
        share += nest_.lanes[d] * block / std::max(whole, block);
    }
    return share;
  }

  double allocation() const {
    const Place& place = setting_.plan.places[step_.node];
    if (step_.index > 0 || place.kind == Place::Kind::Root) return 0;
    const double edges = work_.edges != 0 ? 2 * machine_.loop_start : 0;
    if (place.slides) return edges + 2 * machine_.loop_start;
    if (nest_.is_one_block) return edges / 4 - 0.8 * machine_.loop_start;
    return edges + machine_.allocation;
  }

  /// Lanes that hold terms of one sum are added up when its loops end.
  double final_sums() const {
    if (nest_.reduction_dim < 0) return 0;
    double times = frequency_of(work_.store.uses);
    for (const Loop& loop : nest_.loops) times *= loop.trips;
    const double halvings = std::log2(nest_.vector_lanes() / lanes_of(work_.store.uses));
    const double free = work_.factor_bytes > 0 ? 1 + machine_.has_byte_dot_products : 0;
    return times * (accumulators() + copies_of(work_.store.uses) * halvings) *
           std::min(std::max(halvings - free, 0.0), 1.0);
  }

  const Setting& setting_;
  const Machine& machine_;
  const Production& production_;
  const Step& step_;
  const Work& work_;
  const Nest& nest_;
};

} // namespace

double instruction_cycles(const Setting& setting, const Production& production) {
  return Counter(setting, production).cycles();
}

} // namespace sylvite::tuner
