// Generators in Halide's idioms, with no `using namespace`.
#include "Halide.h"

namespace {

enum class Mode { Add, Subtract };

class Blur : public Halide::Generator<Blur> {
public:
  GeneratorParam<int> radius{"radius", 1, 0, 8};
  GeneratorParam<bool> use_vectors{"use_vectors", true};
  GeneratorParam<int> most{"most", 100};
  Input<Buffer<uint8_t, 2>> input{"input"};
  Input<int> offset{"offset", 0, -100, 100};
  Output<Buffer<uint8_t, 2>> output{"output"};

  void generate() {
    Func edge = Halide::BoundaryConditions::repeat_edge(input);
    RDom r(-radius, 2 * radius + 1);
    total_(x_, y_) += cast<int>(edge(x_ + r, y_));
    output(x_, y_) = cast<uint8_t>(total_(x_, y_) / (2 * radius + 1) + min(offset, most));
    add_requirement(input.width() > radius, "the input is too narrow:", input.width());
  }

  void schedule() {
    input.set_estimates({{0, 640}, {0, 480}});
    offset.set_estimate(3);
    output.set_estimate(x_, 0, 640).set_estimate(y_, 0, 480);
    if (using_autoscheduler()) return;
    if (get_target().has_gpu_feature()) {
      output.gpu_tile(x_, y_, Var(), Var(), 8, 8);
    } else if (use_vectors) {
      output.vectorize(x_, natural_vector_size<int>(), TailStrategy::GuardWithIf).parallel(y_);
    }
    input.in().compute_root();
    output.dim(0).set_min(0);
  }

private:
  Var x_{"x"}, y_{"y"};
  Func total_{"total"};
};

/// Its types, its rank and its number of inputs are all left to the command line.
class Combine : public Halide::Generator<Combine> {
public:
  GeneratorParam<Mode> mode{"mode", Mode::Add, {{"add", Mode::Add}, {"subtract", Mode::Subtract}}};
  GeneratorParam<Type> working_type{"working_type", Int(32)};
  GeneratorParam<float> gain{"gain", 1.0F};
  Input<Buffer<>[]> terms{"terms"};
  Input<int16_t[2]> limits{"limits"};
  Output<Buffer<>> result{"result"};

  void generate() {
    using Halide::_;
    Expr value = cast(working_type, terms[0](_));
    for (size_t i = 1; i < terms.size(); ++i) {
      const Expr term = cast(working_type, terms[i](_));
      value = mode == Mode::Add ? value + term : value - term;
    }
    result(_) = cast(result.type(), max(limits[0], min(value * gain, limits[1])));
  }
};

class Pyramid : public Halide::Generator<Pyramid> {
public:
  GeneratorParam<int> levels{"levels", 2};
  Input<Func> input{"input", Int(32), 1};
  Output<Func[]> pyramid{"pyramid", Int(32), 1};
  Output<Buffer<void, 1>> pair{"pair", {Int(32), Float(32)}};
  Output<int> first{"first"};

  void generate() {
    const Var x;
    pyramid.resize(levels);
    pyramid[0](x) = input(x);
    for (int i = 1; i < levels; ++i) pyramid[i](x) = input(x << i);
    Func both("both");
    both(x) = {input(x) + 1, input(x) * 0.5F};
    pair = both;
    first() = input(0);
  }
};

template <typename T, int Extra>
class Configured : public Halide::Generator<Configured<T, Extra>> {
public:
  Halide::GeneratorParam<int> count{"count", Extra};
  Halide::GeneratorInput<Halide::Expr> bias{"bias"};
  Halide::GeneratorOutput<Halide::Buffer<>> sum{"sum"};

  void configure() {
    for (int i = 0; i < count; ++i) {
      images_.push_back(this->template add_input<Halide::Buffer<T, 1>>("in" + std::to_string(i)));
    }
    scale_ = this->template add_input<T>("scale");
    twice_ = this->template add_output<Halide::Buffer<>>("twice", Halide::type_of<T>(), 1);
    bias.set_type(Halide::type_of<T>());
    sum.set_type(Halide::type_of<T>());
    sum.set_dimensions(1);
  }

  void generate() {
    const Halide::Var x;
    Halide::Expr value = bias;
    for (const auto* image : images_) value += (*image)(x) * *scale_;
    sum(x) = value;
    (*twice_)(x) = value * 2;
  }

private:
  std::vector<Halide::GeneratorInput<Halide::Buffer<T, 1>>*> images_;
  Halide::GeneratorInput<T>* scale_ = nullptr;
  Halide::GeneratorOutput<Halide::Buffer<>>* twice_ = nullptr;
};

/// It tells which target's code ran.
class Lanes : public Halide::Generator<Lanes> {
public:
  Output<int> lanes{"lanes"};
  void generate() { lanes() = natural_vector_size(UInt(8)); }
};

class Unfinished : public Halide::Generator<Unfinished> {
public:
  Output<Buffer<int, 1>> forgotten{"forgotten"};
  void generate() {}
};

} // namespace

HALIDE_REGISTER_GENERATOR_ALIAS(wide_blur, blur, {{"radius", "3"}, {"use_vectors", "false"}})
HALIDE_REGISTER_GENERATOR(Blur, blur)
HALIDE_REGISTER_GENERATOR(Combine, combine, samples::Combine)
HALIDE_REGISTER_GENERATOR(Pyramid, pyramid);
HALIDE_REGISTER_GENERATOR((Configured<int, 2>), configured)
HALIDE_REGISTER_GENERATOR(Lanes, lanes)
HALIDE_REGISTER_GENERATOR(Unfinished, unfinished)
