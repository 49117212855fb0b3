// Random Funcs and updates. generate.h declares the function.
#include "fuzz/extern_stage.h"
#include "fuzz/formulas.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::fuzz {
namespace {

using Sort = Formula::Sort;

enum class Update : uint8_t {
  Pointwise, ///< `f(x, y) = g(f(x, y))`
  Reduction, ///< `f(x, y) += g(x, y, r)`
  Scan,      ///< `f(r, y) = f(r - 1, y) + g(r, y)`
  Scatter,   ///< `f(g(r, y), y) += h(r, y)`
  Slice,     ///< `f(3, y) = g(y)`
};

class AlgorithmMaker {
public:
  AlgorithmMaker(Case& trial, Style style, Dice& dice)
      : trial_(trial), style_(style), dice_(dice) {}

  std::vector<FuncShape> make() {
    if (dice_.chance(40)) {
      funcs_.push_back(
          {dice_.pick({"edge", "edge", "mirror", "repeat", "padded"}), {Int(16)}, {"x", "y"}});
    }
    if (funcs_.empty() || dice_.chance(50)) funcs_.push_back({"input", {UInt(8)}, {"x", "y"}});
    const auto images = static_cast<ptrdiff_t>(funcs_.size());

    for (int count = dice_.pick({0, 1, 1, 2, 2, 2, 3, 3, 4}); count > 0; --count) {
      add_func(any_dimensions(), false, funcs_.size());
      if (dice_.chance(6)) add_extern_stage();
    }
    const size_t producers = funcs_.size();
    const int dimensions = any_dimensions();
    for (int count = dice_.chance(12) ? 2 : 1; count > 0; --count) {
      add_func(dimensions, true, producers);
      trial_.outputs.push_back(funcs_.back().name);
    }
    for (int count = 0; count < 3; ++count) trial_.runs.push_back(any_run(dimensions));
    return {funcs_.begin() + images, funcs_.end()};
  }

private:
  int any_dimensions() {
    return style_ == Style::StencilChain ? 2 : dice_.pick({1, 2, 2, 2, 2, 2, 2, 3});
  }

  Type any_type() {
    return dice_.pick({UInt(8), UInt(8), Int(8), UInt(16), Int(16), Int(32), Int(32), UInt(32),
                       Int(64), Float(32)});
  }

  Run any_run(int dimensions) {
    Run run{.p = dice_.between(1, 5), .q = dice_.between(-6, 6)};
    for (int at = 0; at < dimensions; ++at) {
      run.mins.push_back(dice_.chance(40) ? 0 : dice_.between(-7, 7));
      const int most = at == 0 ? 26 : at == 1 ? 13 : 4;
      run.extents.push_back(dice_.between(dice_.chance(80) ? most / 2 : 1, most));
    }
    return run;
  }

  /// The Func may call the first `producers` of those so far.
  void add_func(int dimensions, bool is_output, size_t producers) {
    FuncShape func{fmt::format("f{}", funcs_.size()), {any_type()}, {"x", "y", "c"}};
    func.args.resize(dimensions);
    if (dice_.chance(12)) func.types.push_back(any_type());
    visible_ = std::span(funcs_).first(producers);

    FormulaMaker maker(dice_, style_, visible_, func.args);
    Definition pure{func.name};
    for (const std::string& arg : func.args) pure.args.push_back(variable(arg));
    const Formula newest = converted(func.types[0], maker.read(visible_.back()));
    for (const Type type : func.types)
      pure.values.push_back(maker.value(type, dice_.between(0, 2)));
    pure.values[0] = combined(Combiner::Sum, newest, pure.values[0]);
    add_stage(func, std::move(pure), {.pure_loops = func.args, .callees = maker.callees()});

    for (int chance = style_ == Style::StencilChain ? 12 : 35; dice_.chance(chance); chance = 25) {
      using enum Update;
      // Any other update might store outside the output's buffer.
      add_update(func, is_output
                           ? dice_.pick({Pointwise, Reduction, Reduction})
                           : dice_.pick({Pointwise, Reduction, Reduction, Scan, Scatter, Slice}));
    }
    funcs_.push_back(std::move(func));
  }

  /// It reads the newest Func, if that is of a kind that it can read.
  void add_extern_stage() {
    const FuncShape& producer = funcs_.back();
    if (producer.types.size() > 1 || producer.types[0].is_float()) return;
    FuncShape func{fmt::format("f{}", funcs_.size()), producer.types, producer.args};
    func.is_extern = true;
    visible_ = funcs_;
    add_stage(func, random_extern_stage(func, producer, dice_), {.callees = {producer.name}});
    funcs_.push_back(std::move(func));
  }

  void add_stage(FuncShape& func, Definition definition, StageShape stage) {
    for (const FuncShape& producer : visible_) {
      if (!stage.callees.contains(producer.name)) continue;
      func.sources.insert(producer.name);
      func.sources.insert(producer.sources.begin(), producer.sources.end());
    }
    trial_.definitions.push_back(std::move(definition));
    func.stages.push_back(std::move(stage));
  }

  Domain any_domain(StageShape& stage) {
    Domain domain{fmt::format("r{}", trial_.definitions.size())};
    const int dimensions = dice_.chance(30) ? 2 : 1;
    for (int at = 0; at < dimensions; ++at) {
      stage.reduction_loops.push_back(domain.name + (at == 0 ? ".x" : ".y"));
      const auto literal = [&](int least, int most) {
        return constant(Sort::Index, Int(32), dice_.between(least, most));
      };
      domain.bounds.push_back(dice_.chance(12) ? variable("q") : literal(-2, 2));
      domain.bounds.push_back(dice_.chance(25) ? offset(variable("p"), dice_.between(-1, 1))
                                               : literal(1, dimensions == 1 ? 9 : 4));
    }
    return domain;
  }

  void add_update(FuncShape& func, Update kind) {
    Definition update{func.name};
    StageShape stage{.pure_loops = func.args};
    if (kind != Update::Pointwise && kind != Update::Slice) update.domain = any_domain(stage);
    const int axis = dice_.below(func.args.size());
    if (kind != Update::Pointwise && kind != Update::Reduction) {
      stage.pure_loops.erase(stage.pure_loops.begin() + axis);
    }
    std::vector<std::string> variables = stage.reduction_loops;
    variables.insert(variables.end(), stage.pure_loops.begin(), stage.pure_loops.end());
    if (variables.empty()) variables.emplace_back("p");
    FormulaMaker maker(dice_, style_, visible_, variables);

    for (const std::string& arg : func.args) update.args.push_back(variable(arg));
    if (kind == Update::Scan) update.args[axis] = variable(variables[0]);
    if (kind == Update::Scatter) update.args[axis] = maker.gathered_index();
    if (kind == Update::Slice)
      update.args[axis] = constant(Sort::Index, Int(32), dice_.between(0, 5));
    std::vector<Formula> source = update.args;
    if (kind == Update::Scan || kind == Update::Slice) {
      source[axis] = offset(source[axis], dice_.pick({-1, -1, -2, 1}));
    }

    const bool crosses = func.types.size() > 1 && dice_.chance(40);
    stage.is_commutative = !crosses && (kind == Update::Reduction || kind == Update::Scatter);
    for (size_t at = 0; at < func.types.size(); ++at) {
      const Type type = func.types[at];
      const Formula old =
          crosses ? converted(type, call(func, 1 - at, source)) : call(func, at, source);
      Formula step = maker.value(type, dice_.between(0, 2));
      if (update.domain) {
        // This also makes sure that the update uses its domain.
        step =
            combined(Combiner::Sum, step, converted(type, variable(stage.reduction_loops.back())));
      }
      using enum Combiner;
      update.values.push_back(combined(dice_.pick({Sum, Sum, Sum, Min, Max}), old, step));
      if (dice_.chance(8)) update.values[at] = only_if(maker.condition(1), update.values[at]);
    }
    if (update.domain && dice_.chance(30)) update.domain->where = maker.condition(1);
    stage.callees = maker.callees();
    add_stage(func, std::move(update), std::move(stage));
  }

  Case& trial_;
  Style style_;
  Dice& dice_;
  std::vector<FuncShape> funcs_; ///< The images, which have no stages, come first.
  std::span<const FuncShape> visible_;
};

} // namespace

std::vector<FuncShape> add_random_algorithm(Case& trial, Style style, Dice& dice) {
  return AlgorithmMaker(trial, style, dice).make();
}

} // namespace sylvite::fuzz
