#include "frontend/tuner/script/script.h"

#include "frontend/definition.h"
#include "frontend/errors.h"
#include "frontend/pipeline_contents.h"
#include "frontend/reach.h"
#include "frontend/tuner/script/source.h"
#include "ir/pipeline/call_graph.h"

#include <algorithm>
#include <charconv>

namespace sylvite::tuner {
namespace {

using namespace frontend;
using FunctionPtr = std::shared_ptr<Function>;

std::vector<FunctionPtr> functions_in_order(const pipeline::Program& program) {
  const Reach reach(program);
  std::map<const Function*, FunctionPtr> owners;
  for (const FunctionPtr& function : reach.functions()) owners[function.get()] = function;
  std::vector<FunctionPtr> functions;
  for (const Function* one : realization_order(program)) functions.push_back(owners.at(one));
  return functions;
}

std::vector<std::string> variable_names(const Function& function, int stage) {
  std::vector<std::string> names = function.args;
  if (const auto& domain = function.definitions[stage].domain) {
    for (const auto& dimension : domain->dimensions) names.push_back(dimension.name);
  }
  return names;
}

/// Turns a directive's operands, one by one, into arguments and into their text.
class Operands {
public:
  Operands(const Directive& directive, const std::vector<FunctionPtr>& functions,
           SourceWriter& source, SourceLocation site)
      : site(site), directive_(directive), functions_(functions), source_(source) {
    identifier(directive.func, directive.stage);
  }

  const SourceLocation site;

  Func func() const { return Access::func(functions_[directive_.func]); }
  Stage stage() const {
    return Access::stage(stage_of(functions_[directive_.func], directive_.stage));
  }
  std::string receiver() const { return receiver(directive_.func, directive_.stage); }
  bool is_empty() const { return next_ == directive_.operands.size(); }
  const std::string& text() const { return text_; }

  VarOrRVar loop() { return loop_of(directive_.func, directive_.stage); }
  /// A Var that is named after a loop.
  Var new_var() { return loop_of(directive_.func, directive_.stage, true).var; }

  std::vector<VarOrRVar> loops() {
    std::vector<VarOrRVar> all;
    while (!is_empty()) all.push_back(loop());
    return all;
  }

  std::vector<VarOrRVar> loops_but_last() {
    std::vector<VarOrRVar> all;
    write("{");
    while (next_ + 1 < directive_.operands.size()) all.push_back(loop());
    text_ += "}";
    return all;
  }

  std::vector<std::pair<RVar, Var>> no_pairs() {
    write("{}");
    return {};
  }

  Expr number() {
    const int value = take_number();
    write(std::to_string(value));
    return {value, site};
  }

  Type integer_type() {
    const int bits = take_number();
    if (bits != 16 && bits != 32) misfit("a type has neither 16 nor 32 bits");
    write(format("Int({})", bits));
    return Int(bits);
  }

  TailStrategy tail() {
    const std::string& word = take();
    if (word != "RoundUp" && word != "GuardWithIf") misfit(format("`{}` is no tail", word));
    write("TailStrategy::" + word);
    return word == "RoundUp" ? TailStrategy::RoundUp : TailStrategy::GuardWithIf;
  }

  Func one_func() {
    const int func = take_number();
    write(identifier(func, 0));
    return Access::func(functions_[func]);
  }

  std::vector<Func> funcs() {
    std::vector<Func> all;
    while (!is_empty()) all.push_back(one_func());
    return all;
  }

  LoopLevel level() {
    const int func = take_number();
    const int stage = take_number();
    const std::string& name = identifier(func, stage);
    const bool is_plain = functions_[func]->definitions.size() == 1;
    write(is_plain ? name : "LoopLevel(" + name);
    const VarOrRVar loop = loop_of(func, stage);
    if (!is_plain) write(format("{})", stage));
    return {Access::func(functions_[func]), loop, stage};
  }

  [[noreturn]] void misfit(const std::string& reason) const {
    refuse(site, format("cannot apply `{}`: {}", directive_.method, reason));
  }

private:
  const std::string& take() {
    if (is_empty()) misfit("it has too few operands");
    return directive_.operands[next_++];
  }

  /// Leaves whatever follows the digits in `rest`.
  int number_in(std::string_view& rest) const {
    int value = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), value);
    if (error != std::errc() || value < 0) misfit(format("`{}` is no number", rest));
    rest.remove_prefix(end - rest.begin());
    return value;
  }

  int take_number() {
    std::string_view rest = take();
    const int value = number_in(rest);
    if (!rest.empty()) misfit(format("a number is followed by `{}`", rest));
    return value;
  }

  void write(const std::string& word) {
    text_ += (text_.empty() || text_.ends_with('{') ? "" : ", ") + word;
  }

  const std::string& identifier(int func, int stage) const {
    if (func < 0 || func >= std::ssize(functions_) || stage < 0 ||
        stage >= std::ssize(functions_[func]->definitions)) {
      misfit(format("the pipeline has no stage {} of Func {}", stage, func));
    }
    const Function& function = *functions_[func];
    return source_.declare(format("func {}", static_cast<const void*>(&function)), function.name,
                           "Func", format(" = pipeline.get_func({})", func));
  }

  std::string receiver(int func, int stage) const {
    const std::string& name = identifier(func, stage);
    return stage == 0 ? name : format("{}.update({})", name, stage - 1);
  }

  VarOrRVar loop_of(int func, int stage, bool is_var = false) {
    std::string_view part = take();
    if (part == outermost) {
      write("Var::outermost()");
      return {Var::outermost(), site};
    }
    const Function& function = *functions_[func];
    const std::vector<std::string> names = variable_names(function, stage);
    const int dim = number_in(part);
    if (dim >= std::ssize(names)) misfit(format("`{}` has no loop {}", function.name, dim));

    const int rank = static_cast<int>(function.args.size());
    const bool is_rvar = dim >= rank && !is_var;
    std::string name = names[dim];
    std::string origin =
        dim < rank ? format(" = {}.args()[{}]", identifier(func, stage), dim)
                   : format(" = {}.rvars({})[{}]", identifier(func, stage), stage - 1, dim - rank);
    if (!part.empty()) {
      name = as_identifier(format("{}_{}", name, part));
      while (std::ranges::count(names, name) > 0) name += "_";
      origin = format("(\"{}\")", name);
    }
    const char* const type = is_rvar ? "RVar" : "Var";
    write(source_.declare(format("{} {}", type, name), name, type, origin));
    return {name, is_rvar, site};
  }

  const Directive& directive_;
  const std::vector<FunctionPtr>& functions_;
  SourceWriter& source_;
  size_t next_ = 0;
  std::string text_;
};

struct Method {
  std::string_view name;
  void (*call)(Operands& o);
  bool rewrites = false;
};

void split(Operands& o, bool is_aligned) {
  const VarOrRVar old = o.loop(), outer = o.loop(), inner = o.loop();
  const Expr factor = o.number(), align = is_aligned ? o.number() : Expr();
  is_aligned ? o.stage().split_aligned(old, outer, inner, factor, align, o.tail())
             : o.stage().split(old, outer, inner, factor, o.tail());
}

void merge(Operands& o) {
  const std::vector<VarOrRVar> loops = o.loops_but_last();
  o.stage().merge_loops(loops, o.loop());
}

void reorder_storage(Operands& o) {
  std::vector<Var> order;
  for (const VarOrRVar& loop : o.loops()) order.push_back(loop.var);
  o.func().reorder_storage(order, o.site);
}

void rfactor(Operands& o) {
  if (o.is_empty()) {
    o.stage().rfactor(o.no_pairs(), o.site);
    return;
  }
  const RVar preserved = o.loop().rvar;
  o.stage().rfactor(preserved, o.new_var(), o.site);
}

const Method methods[] = {
    {"split", [](Operands& o) { split(o, false); }},
    {"split_aligned", [](Operands& o) { split(o, true); }},
    {"merge_loops", merge},
    {"reorder", [](Operands& o) { o.stage().reorder(o.loops(), o.site); }},
    {"vectorize", [](Operands& o) { o.stage().vectorize(o.loop()); }},
    {"unroll", [](Operands& o) { o.stage().unroll(o.loop()); }},
    {"parallel", [](Operands& o) { o.stage().parallel(o.loop()); }},
    {"always_partition", [](Operands& o) { o.stage().always_partition(o.loops()); }},
    {"atomic", [](Operands& o) { o.stage().atomic(false, o.site); }},
    {"compute_root", [](Operands& o) { o.func().compute_root(o.site); }},
    {"compute_at", [](Operands& o) { o.func().compute_at(o.level(), o.site); }},
    {"store_at", [](Operands& o) { o.func().store_at(o.level(), o.site); }},
    {"reorder_storage", reorder_storage},
    {"in", [](Operands& o) { o.func().in(o.one_func(), o.site); }, true},
    {"rfactor", rfactor, true},
    {"eager_inline", [](Operands& o) { o.stage().eager_inline(o.funcs(), o.site); }, true},
    {"hoist_invariants", [](Operands& o) { o.stage().hoist_invariants(o.site); }, true},
    {"change_type", [](Operands& o) { o.func().change_type(o.integer_type(), false, o.site); },
     true},
};

} // namespace

std::string apply(const Script& script, const Pipeline& pipeline, SourceLocation site) {
  const pipeline::Program& program = Access::contents(pipeline)->program;
  std::vector<FunctionPtr> functions = functions_in_order(program);
  // The source knows Funcs by their addresses, which must not be used again.
  std::vector<std::vector<FunctionPtr>> former;
  SourceWriter source;
  for (const Directive& directive : script) {
    Operands operands(directive, functions, source, site);
    const Method* const method = std::ranges::find(methods, directive.method, &Method::name);
    if (method == std::end(methods)) operands.misfit("there is no such directive");
    method->call(operands);
    if (!operands.is_empty()) operands.misfit("it has too many operands");
    const std::string text = format("{}({})", directive.method, operands.text());
    if (method->rewrites) {
      source.rewrite(operands.receiver(), text);
      former.push_back(std::exchange(functions, functions_in_order(program)));
    } else {
      source.call(operands.receiver(), text);
    }
  }
  return source.finish();
}

} // namespace sylvite::tuner
