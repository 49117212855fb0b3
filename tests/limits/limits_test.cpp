// Programs just within the limits of docs/limits.md, and past them, on a thread with little stack.
#include "frontend/support.h"

#include <pthread.h>

namespace sylvite::testing {
namespace {

const Var x("x"), y("y"), xi("xi"), yi("yi");

/// The message of the CompileError that the action throws, or nothing.
std::string refusal_on_small_stack(const std::function<void()>& action) {
  std::string message;
  auto run = [&] { message = message_of(action); };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 512 << 10);
  const auto start = [](void* work) -> void* {
    (*static_cast<decltype(run)*>(work))();
    return nullptr;
  };
  pthread_t thread;
  REQUIRE(pthread_create(&thread, &attributes, start, &run) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return message;
}

void check_past_limit(const std::string& words, const std::function<void()>& action) {
  const std::string message = refusal_on_small_stack(action);
  INFO(message);
  CHECK(message.starts_with(__FILE__ ":"));
  CHECK(contains(message, words));
}

void lower(Func output) {
  output.compile_to_module(output.infer_arguments(), "f");
}

Func ramp() {
  Func f;
  f(x, y) = cast<float>(x + y);
  return f;
}

/// The last of so many Funcs, each of which `link` defines from the one before.
Func chain(int length, const std::function<void(Func& next, Func& previous)>& link) {
  Func last = ramp();
  for (int i = 0; i < length; ++i) {
    Func next;
    link(next, last);
    last = next;
  }
  return last;
}

void add_extern_step(Func& next, Func& previous) {
  next.define_extern("step", {previous}, Float(32), {x, y});
}

Expr nested(Expr e, int depth) {
  for (int i = 0; i < depth; ++i) e = -e;
  return e;
}

TEST_CASE("the deepest expression and the longest chain are lowered and freed") {
  CHECK(refusal_on_small_stack([] {
          Func f;
          f(x) = nested(cast<float>(x), 99'990);
          lower(f);
          lower(chain(19'990, [](Func& next, Func& previous) { next(x, y) = previous(y, x); }));
        }).empty());
}

TEST_CASE("an expression is refused when it is too deep, as written or once inlined") {
  check_past_limit("nested more than 100000 deep", [] { nested(Expr(1.0F), 200'000); });
  check_past_limit("nests an expression more than 100000 deep", [] {
    lower(
        chain(3, [](Func& next, Func& previous) { next(x, y) = nested(previous(x, y), 60'000); }));
  });
}

TEST_CASE("a chain of too many Funcs is refused, and freed") {
  check_past_limit("more than 20000 Funcs", [] { lower(chain(20'001, add_extern_step)); });
}

TEST_CASE("a long chain of extern stages is saved, loaded and freed") {
  CHECK(refusal_on_small_stack([] {
          std::vector<uint8_t> bytes;
          serialize_pipeline(chain(4000, add_extern_step), bytes);
          deserialize_pipeline(bytes);
        }).empty());
}

TEST_CASE("a short program that would grow exponentially is refused") {
  check_past_limit("more than 200000 copies", [] {
    lower(chain(60, [](Func& next, Func& previous) {
      next(x, y) = previous(2 * x, y) + previous(2 * x + 1, y);
    }));
  });
  check_past_limit("more than 25000 loop nests", [] {
    lower(chain(40, [](Func& next, Func& previous) {
      next(x, y) = previous(x, y);
      next(x, y) += previous(x, y);
      previous.compute_at(next, x);
    }));
  });
}

TEST_CASE("loops that are unrolled or vectorized are limited together") {
  check_past_limit("more than 16384 iterations",
                   [] { lower(ramp().tile(x, y, xi, yi, 9000, 9000).unroll(xi).unroll(yi)); });
  check_past_limit("more than 4096 lanes",
                   [] { lower(ramp().tile(x, y, xi, yi, 99, 99).vectorize(xi).vectorize(yi)); });
}

TEST_CASE("loops, conditions, specializations, tasks, terms and dimensions are limited") {
  check_past_limit("within more than 300 loops", [] {
    lower(chain(400, [](Func& next, Func& previous) {
      next(x, y) = previous(x, y);
      previous.compute_at(next, x);
    }));
  });
  check_past_limit("nest more than 1000 deep", [] {
    Func f = ramp();
    RDom r(0, 9);
    const Buffer<int> table(9, 2000);
    for (int i = 0; i < 2000; ++i) r.where(table(r, i) > 0);
    f(r, y) += 1;
    lower(f);
  });
  check_past_limit("more than 256 specializations", [] {
    const Param<int> size;
    Stage stage = ramp().specialize(size > 0);
    for (int i = 1; i <= 256; ++i) stage = stage.specialize(size > i);
  });
  check_past_limit("more than 256 asynchronous", [] {
    lower(chain(300, [](Func& next, Func& previous) {
      next(x, y) = previous(x, y);
      previous.compute_root().async();
    }));
  });
  check_past_limit("more than 4096 terms", [] {
    Expr sum = x;
    for (int i = 0; i < 5000; ++i) sum += Param<int>();
    Func f;
    f(x) = sum;
    lower(f);
  });
  check_past_limit("more than 255 dimensions", [] { Func()(std::vector<Var>(256)) = 0; });
  check_past_limit("more than 255 dimensions", [] { const RDom r(Region(256, {0, 2})); });
}

} // namespace
} // namespace sylvite::testing
