#include "frontend/tuner/analysis/work.h"

#include "frontend/terms.h"
#include "frontend/tuner/analysis/weights.h"

#include <bit>
#include <deque>
#include <numeric>

namespace sylvite::tuner {
namespace {

constexpr int most_inlined_terms = 6000;
constexpr int longest_period = 8;

/// Values that the compiler would compute only once are one Value.
struct Value {
  Form form;
  uint64_t id = 0;
  bool is_data = false;
  int narrow_bytes = 0; ///< If it is an integer that was widened from data, the bytes of that.
};

using Values = std::vector<const Value*>;

uint64_t id_of(const Form& form) {
  uint64_t id = mix(std::bit_cast<uint64_t>(form.offset.min), 2 * form.period + form.is_estimated);
  for (const float slope : form.slopes) id = mix(id, std::bit_cast<uint32_t>(slope + 0.0F));
  id = mix(id, form.stair);
  if (!form.is_clamped) return id;
  for (const double end : {form.limit.min, form.limit.max}) {
    id = mix(id, std::bit_cast<uint64_t>(std::clamp(end, -0x1p32, 0x1p32)));
  }
  return id;
}

/// `mix` alone would confuse small pairs whose bits differ in the same places.
uint64_t kind_of(uint64_t first, uint64_t second) {
  return mix(mix(0, first), second);
}

bool run_together(const Form& a, const Form& b) {
  return a.slopes == b.slopes && a.scrambles == b.scrambles && a.period == b.period &&
         a.stairs == b.stairs;
}

/// Follows a definition's terms into the Funcs that are inlined, and adds up what it meets.
class Reader {
public:
  Reader(const Graph& graph, const Step& step, const std::vector<bool>& is_inlined)
      : graph_(graph), step_(step), is_inlined_(is_inlined),
        own_{*graph.nodes[step.node].function} {
    for (int d = 0; d < step.dim_count; ++d) {
      const Span limit = step.is_rvar(d) ? step.domain[d] : Span::everything();
      const Form form = Form::variable(d, step.domain[d], limit);
      own_.args.push_back(add({form, id_of(form)}).first);
    }
  }

  const Value& read(const TermPtr& term) { return *read(term, own_); }

  Work read_definition() {
    const pipeline::Definition& definition = *step_.definition;
    for (const TermPtr& value : definition.values) work_.values.push_back(read(value).form.range);
    for (const TermPtr& predicate : definition.predicates) read(predicate);
    const Node& node = graph_.nodes[step_.node];
    work_.store = {step_.node, node.bytes / static_cast<int>(node.values.size()),
                   static_cast<int>(node.values.size())};
    for (const TermPtr& arg : definition.args) {
      work_.store.coordinates.push_back(read(arg).form);
      work_.store.uses |= work_.store.coordinates.back().uses;
    }
    note_access(work_.store);
    for (const Load& load : work_.loads) note_access(load);
    work_.size = static_cast<int>(values_.size());
    return std::move(work_);
  }

private:
  struct Frame {
    const Function& function;
    Values args;
    std::unordered_map<const Term*, const Value*> known;
  };

  /// The flag is true if the value is new.
  std::pair<const Value*, bool> add(const Value& value) {
    const auto [entry, is_new] = values_.try_emplace(value.id, value);
    return {&entry->second, is_new};
  }

  const Value* read(const TermPtr& term, Frame& frame) {
    if (const auto known = frame.known.find(term.get()); known != frame.known.end()) {
      return known->second;
    }
    inlined_terms_ += &frame != &own_;
    work_.has_floats |= term->type.is_floating();
    return frame.known[term.get()] = read_anew(*term, frame);
  }

  const Value* read_anew(const Term& term, Frame& frame) {
    if (const auto* variable = term.as<Term::Variable>()) {
      const auto& names = frame.function.args;
      return frame.args[std::ranges::find(names, variable->name) - names.begin()];
    }
    if (const auto* rvar = term.as<Term::ReductionVariable>()) {
      return own_.args[step_.rank + rvar->dimension];
    }
    if (const std::optional<ir::Scalar> known = graph_.estimates().value_of(term)) {
      Form form = Form::constant(term.type.is_floating() ? known->floating
                                                         : static_cast<double>(known->integer));
      form.is_estimated = !term.as<Term::Literal>();
      return add({form, id_of(form)}).first;
    }
    if (const Value* usual = read_steady_state(term, frame)) return usual;

    Values operands;
    for (const TermPtr& operand : term.operands) operands.push_back(read(operand, frame));
    if (const int callee = graph_.callee_of(frame.function, term); callee >= 0) {
      return read_call(term, callee, operands);
    }
    if (term.as<Term::StrictFloat>() || term.as<Term::MemoizeTag>()) return operands[0];
    return read_operation(term, operands);
  }

  /// Loop partitioning leaves just the `likely` arm of a select in most iterations.
  const Value* read_steady_state(const Term& term, Frame& frame) {
    const auto* operation = term.as<Term::Operation>();
    if (!operation || operation->op != Op::Select) return nullptr;
    const int usual = op_of(term.operands[1]) == Op::Likely ? 1 : 2;
    if (op_of(term.operands[usual]) != Op::Likely) return nullptr;
    const Value* const value = read(term.operands[usual], frame);
    const bool was_free = std::exchange(is_free_, true);
    work_.edges |= read(term.operands[0], frame)->form.uses;
    read(term.operands[3 - usual], frame);
    is_free_ = was_free;
    return value;
  }

  static Value from(uint64_t kind, const Values& operands) {
    Value value{.id = kind};
    for (const Value* operand : operands) {
      value.id = mix(value.id, operand->id);
      value.form.uses |= operand->form.uses;
      value.is_data |= operand->is_data;
    }
    return value;
  }

  const Value* read_call(const Term& term, int callee, const Values& args) {
    const Node& node = graph_.nodes[callee];
    const auto* call = term.as<Term::FuncCall>();
    const int component = call ? call->component : 0;
    Value value = from(kind_of(~callee, component), args);
    if (node.must_be_inlined || (!is_inlined_.empty() && is_inlined_[callee])) {
      if (const auto known = calls_.find(value.id); known != calls_.end()) return known->second;
      work_.is_too_large |= !node.must_be_inlined && inlined_terms_ > most_inlined_terms;
      if (inlined_terms_ <= most_inlined_terms * (node.must_be_inlined ? 20 : 1)) {
        Frame frame{*node.function, args};
        return calls_[value.id] = read(node.function->definitions[0].values[component], frame);
      }
    }
    value.form = Form::unknown(value.form.uses, node.values[component], node.values[component]);
    value.is_data = true;
    value.narrow_bytes = term.type.is_integer() && term.type.bits < 32 ? term.type.bytes() : 0;
    const auto [result, is_new] = add(value);
    if (is_new) add_load(callee, term.type.bytes(), args);
    return result;
  }

  void add_load(int source, int bytes, const Values& args) {
    Load load{source, bytes, 1};
    for (const Value* arg : args) {
      load.coordinates.push_back(arg->form);
      load.uses |= arg->form.uses;
    }
    const auto kin = std::ranges::find_if(work_.loads, [&](const Load& other) {
      return other.source == source &&
             std::ranges::equal(other.coordinates, load.coordinates, run_together);
    });
    if (kin == work_.loads.end()) return work_.loads.push_back(load);
    ++kin->count;
    for (size_t d = 0; d < args.size(); ++d) {
      for (const auto span : {&Form::offset, &Form::range, &Form::limit}) {
        kin->coordinates[d].*span = hull(kin->coordinates[d].*span, args[d]->form.*span);
      }
    }
  }

  const Value* read_operation(const Term& term, const Values& operands) {
    const auto* operation = term.as<Term::Operation>();
    const auto* call = term.as<Term::ExternCall>();
    const Op op = operation ? operation->op : Op::Call;
    const uint64_t kind = call ? std::hash<std::string>()(call->name) : static_cast<uint64_t>(op);
    Value value =
        from(kind_of(kind, term.type.bits * 8 + static_cast<int>(term.type.kind)), operands);
    std::vector<const Form*> forms;
    for (const Value* operand : operands) forms.push_back(&operand->form);
    value.form = form_of(op, term.type, forms);
    work_.has_effects |= op == Op::Print || op == Op::Fail || (call && !call->is_pure);

    const bool is_address = !value.is_data && term.type == ir::types::i32 &&
                            (value.form.is_regular() || value.form.is_constant());
    if (is_address) value.id = id_of(value.form);
    if (!value.is_data) note_pattern(op, operands);
    if (op == Op::Select && !operands[0]->is_data) work_.selectors |= operands[0]->form.uses;
    note_widths(op, term.type, operands, value);

    const auto [result, is_new] = add(value);
    if (is_new && !is_address && !is_free_ && value.form.uses != 0 && (operation || call)) {
      charge(weigh(term, operands.size() > 1 && operands[1]->form.uses == 0 &&
                             (term.type.is_floating() || !operands[1]->form.is_estimated)),
             value.form.uses);
    }
    return result;
  }

  void note_widths(Op op, ir::Type type, const Values& operands, Value& value) {
    if (!type.is_integer() || !value.is_data) return;
    if (type.bits < 32) value.narrow_bytes = type.bytes();
    if (op == Op::Cast && operands[0]->narrow_bytes != 0) {
      value.narrow_bytes = std::min(operands[0]->narrow_bytes, type.bytes());
    }
    if (op != Op::Mul && op != Op::WideningMul) return;
    const auto [least, most] = std::minmax(operands[0]->narrow_bytes, operands[1]->narrow_bytes);
    if (least > 0 && most < type.bytes()) work_.factor_bytes = most;
  }

  /// Finds divisions of one variable by a constant.
  void note_pattern(Op op, const Values& operands) {
    if (op != Op::Div && op != Op::Mod && op != Op::Shr && op != Op::BitAnd) return;
    const Form &value = operands[0]->form, &by = operands[1]->form;
    if (!std::has_single_bit(value.uses) || !by.is_constant() || by.is_estimated ||
        !value.is_regular())
      return;
    const int dim = std::countr_zero(value.uses);
    const double divisor = op == Op::Shr      ? std::exp2(by.range.min)
                           : op == Op::BitAnd ? by.range.min + 1
                                              : by.range.min;
    const double steps = divisor / std::abs(value.slopes[dim]);
    if (!(steps >= 2 && steps <= 4096) || steps != std::floor(steps)) return;
    const int period = static_cast<int>(steps);
    if (std::lcm(period, work_.periods[dim]) <= longest_period) {
      work_.periods[dim] = std::lcm(period, work_.periods[dim]);
    }
    work_.grains[dim] = std::gcd(work_.grains[dim], period);
    const bool is_block = dim == step_.rank && period >= longest_period;
    if (is_block && std::ranges::count(work_.blocks, period) == 0) work_.blocks.push_back(period);
  }

  void charge(Arithmetic cost, Dims uses) {
    cost.uses = uses;
    const auto same = std::ranges::find_if(work_.arithmetic, [&](const Arithmetic& other) {
      return other.uses == uses && other.bytes == cost.bytes && other.is_scalar == cost.is_scalar;
    });
    if (same == work_.arithmetic.end()) return work_.arithmetic.push_back(cost);
    same->weight += cost.weight;
  }

  void note_access(const Load& load) {
    const Node& source = graph_.nodes[load.source];
    const Dims vars = dim_bit(step_.rank) - 1;
    if (load.uses != 0) work_.narrowest = std::min(work_.narrowest, load.bytes);
    for (int d = 0; d < source.rank; ++d) {
      const Form& form = load.coordinates[d];
      if (form.is_clamped && form.scrambles == 0) work_.edges |= form.uses;
      const bool is_fixed = source.shape || source.function->schedule.dimensions[d].extent;
      if (is_fixed && !source.region[d].holds(form.limit)) work_.exact |= form.uses & vars;
    }
    if (work_.has_effects) work_.exact = ~Dims{0};
  }

  const Graph& graph_;
  const Step& step_;
  const std::vector<bool>& is_inlined_;
  Frame own_;
  std::unordered_map<uint64_t, Value> values_;
  std::unordered_map<uint64_t, const Value*> calls_;
  int inlined_terms_ = 0;
  bool is_free_ = false;
  Work work_;
};

} // namespace

Box Load::range() const {
  Box box;
  for (size_t d = 0; d < coordinates.size(); ++d) box[d] = coordinates[d].range;
  return box;
}

Work read_work(const Graph& graph, const Step& step, const std::vector<bool>& is_inlined) {
  return Reader(graph, step, is_inlined).read_definition();
}

Span range_of(const Graph& graph, const Step& step, const TermPtr& term) {
  const std::vector<bool> none;
  return Reader(graph, step, none).read(term).form.range;
}

} // namespace sylvite::tuner
