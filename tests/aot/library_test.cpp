// Static libraries and their headers, as C and C++ programs use them.
#include "aot/support.h"

namespace sylvite::testing {
namespace {

/// `out(x) = in(x) + in(x + 1) + offset`, by way of the heap and the thread pool.
struct Smoother {
  Smoother() {
    Func copy("copy");
    copy(x) = in(x);
    out(x) = copy(x) + copy(x + 1) + offset;
    copy.compute_root();
    out.parallel(x);
    offset.set_range(-5, 2 * 50);
  }

  void compile(const Workshop& shop, const std::string& name, const std::string& target = "host") {
    const std::string file = name.substr(name.find_last_of(':') + 1);
    out.compile_to_static_library(shop / file, {in, offset}, name, Target(target));
  }

  Var x{"x"};
  ImageParam in{Int(16), 1, "in"};
  Param<int16_t> offset{"offset"};
  Func out{"out"};
};

const std::string buffers = R"(
  #include <stdio.h>
  int16_t given[4] = {7, -20, 300, 41}, made[3];
  halide_dimension_t in_dim = {0, 4, 1, 0}, out_dim = {0, 3, 1, 0};
  halide_buffer_t in = {0, 0, (uint8_t*)given, 0, {halide_type_int, 16, 1}, 1, &in_dim, 0};
  halide_buffer_t out = {0, 0, (uint8_t*)made, 0, {halide_type_int, 16, 1}, 1, &out_dim, 0};
  void show(int code) { printf("%d: %d %d %d;", code, made[0], made[1], made[2]); }
)";

TEST_CASE("libraries link into one C program with libc alone, and share a runtime") {
  const Workshop shop;
  Smoother().compile(shop, "first");
  Smoother().compile(shop, "second");
  Smoother().compile(shop, "bare", "host-no_runtime-user_context");
  CHECK(shop.run_c(
            "#include \"first.h\"\n#include \"second.h\"\n#include \"bare.h\"\n" + buffers + R"(
    int allocations;
    void* halide_malloc(void* context, size_t bytes) {
      allocations += context ? 100 : 1;
      return halide_default_malloc(context, bytes);
    }
    int main(void) {
      int16_t offset = 2;
      show(first(&in, 1, &out));
      show(second_argv((void*[]){&in, &offset, &out}));
      show(bare("context", &in, 3, &out));
      printf("%d", allocations);
    })",
            "bare.a first.a second.a") == "0: -12 281 342;0: -11 282 343;0: -10 283 344;102");
}

TEST_CASE("a library returns Halide's error codes, and answers bounds queries") {
  const Workshop shop;
  Smoother().compile(shop, "checked");
  Smoother().compile(shop, "unchecked", "host-no_asserts");
  Smoother().compile(shop, "unasked", "host-no_bounds_query");
  CHECK(shop.run_c("#include \"checked.h\"\n#include \"unchecked.h\"\n#include \"unasked.h\"\n" +
                       buffers + R"(
    int messages;
    void count(void* context, const char* message) { messages += !context && *message; }
    #define WITH(field, value, call) \
      { __typeof__(field) old = field; field = value; printf("%d ", call); field = old; }
    int main(void) {
      halide_set_error_handler(count);
      printf("%d ", checked(NULL, 0, &out));
      printf("%d ", checked(&in, -6, &out));
      printf("%d ", checked(&in, 101, &out));
      printf("%d ", unchecked(&in, 101, &out));
      WITH(in.type.bits, 8, checked(&in, 0, &out))
      WITH(in.dimensions, 0, checked(&in, 0, &out))
      WITH(in_dim.extent, 3, checked(&in, 0, &out))
      WITH(in_dim.stride, 2, checked(&in, 0, &out))
      WITH(out_dim.extent, -1, checked(&in, 0, &out))
      WITH(in.host, NULL, unasked(&in, 0, &out))
      WITH(out_dim.min, 10, (in.host = NULL, checked(&in, 0, &out)))
      printf("[%d, %d] %d", in_dim.min, in_dim.extent, messages);
    })",
                   "checked.a unchecked.a unasked.a") ==
        "-12 -9 -10 0 -3 -43 -4 -8 -28 -34 0 [10, 4] 9");
}

TEST_CASE("a requirement is checked after the buffers, and not in a bounds query") {
  const Workshop shop;
  const Var x, y;
  const ImageParam in(UInt(8), 2, "in");
  Func out("out");
  out(x, y) = in(x, y);
  Pipeline pipeline(out);
  pipeline.add_requirement(in.height() == 2);
  pipeline.compile_to_static_library(shop / "f", {in}, "f");
  CHECK(shop.run_c(R"(
    #include "f.h"
    #include <stdio.h>
    uint8_t bytes[8];
    halide_dimension_t in_dim[2], out_dim[] = {{0, 2, 1, 0}, {0, 2, 2, 0}};
    void call(uint8_t* host, int width, int height, int stride) {
      halide_buffer_t in = {0, 0, host, 0, {halide_type_uint, 8, 1}, 2, in_dim, 0}, out = in;
      out.host = bytes + 4, out.dim = out_dim;
      in_dim[0] = (halide_dimension_t){0, width, 1, 0};
      in_dim[1] = (halide_dimension_t){0, height, stride, 0};
      printf("%d ", f(&in, &out));
    }
    int main(void) {
      call(bytes, 2, 2, 2);
      call(bytes, 2, 3, 2);
      call(bytes, 2, -2, 2);
      call(bytes, 2, 3, 1 << 30);
      call(bytes, 1 << 16, 1 << 16, 2);
      call(NULL, 0, 0, 0);
      printf("%d", in_dim[1].extent);
    })",
                   "f.a") == "0 -27 -28 -5 -6 0 2");
}

TEST_CASE("metadata has each argument's type, range, default and estimates") {
  const Workshop shop;
  Smoother pipeline;
  pipeline.offset.set_estimate(9);
  pipeline.out.set_estimate(pipeline.x, -3, 640);
  pipeline.in.dim(0).set_min(7);
  Argument gain = Param<float>("the \"gain\"*/");
  gain.argument_estimates.scalar_def = Expr(1.5);
  const Module module = pipeline.out.compile_to_module({pipeline.in, pipeline.offset, gain}, "f",
                                                       Target("host-user_context"));
  module.remap_metadata_name("out", "result");
  module.compile(
      {{OutputFileType::object, shop / "f.o"}, {OutputFileType::c_header, shop / "f.h"}});
  CHECK(shop.run_c(R"(
    #include "f.h"
    #include <stdio.h>
    int main(void) {
      const halide_filter_metadata_t* f = f_metadata();
      const halide_filter_argument_t* a = f->arguments;
      printf("%d %s %d;", f->version, f->name, strstr(f->target, "user_context") != NULL);
      for (int i = 0; i < f->num_arguments; ++i)
        printf("%s %d %d %d %d;", a[i].name, a[i].kind, a[i].dimensions, a[i].type.code, a[i].type.bits);
      printf("%d %d %d %d;", a[2].scalar_min->u.i16, a[2].scalar_max->u.i16,
             a[2].scalar_estimate->u.i16, !a[2].scalar_def && !a[1].buffer_estimates[1]);
      printf("%g %ld %ld", a[3].scalar_def->u.f32, *a[4].buffer_estimates[0], *a[4].buffer_estimates[1]);
      printf(" %ld", *a[1].buffer_estimates[0]);
    })",
                   "f.o") == "1 f 1;__user_context 0 0 3 64;in 1 1 0 16;offset 0 0 0 16;"
                             "the \"gain\"*/ 0 0 2 32;result 2 1 0 16;-5 100 9 1;1.5 -3 640 7");
}

TEST_CASE("a C++17 program calls functions in namespaces, which call its extern stages") {
  const Workshop shop;
  const Var x;
  Param<const char*> text("text");
  Param<uint64_t> start("int");
  Func letters("letters");
  letters.define_extern("tools::spell", {user_context_value(), text, start}, UInt(8), 1);
  Func f;
  f(x) = letters(x) + 1;
  letters.compute_root();
  using enum OutputFileType;
  f.compile_to({{static_library, shop / "f.a"},
                {c_header, shop / "f.h"},
                {function_info_header, shop / "info.h"},
                {registration, shop / "registration.cpp"}},
               {text, start}, "a::b::next", Target("host-c_plus_plus_name_mangling-user_context"));
  shop.write("main.cpp", R"(
    #include "f.h"
    #include "info.h"
    #include <HalideBuffer.h>
    static_assert(a::b::next_argument_info()[2].name == "int");
    void halide_register_argv_and_metadata(int (*call)(void**), const halide_filter_metadata_t* f,
                                           const char* const*) {
      printf("%s %d ", f->name, call == a::b::next_argv);
    }
    namespace tools {
    int spell(void*, void* text, uint64_t start, halide_buffer_t* out) {
      if (out->is_bounds_query()) return 0;
      Halide::Runtime::Buffer<uint8_t> all(static_cast<uint8_t*>(text), 6);
      return halide_buffer_copy(nullptr, all.translated(0, -int(start)), nullptr, out);
    }
    }
    int main() {
      Halide::Runtime::Buffer<uint8_t, 1> out(3);
      printf("%d ", a::b::next(nullptr, "..HAL.", 2, out));
      out.for_each_value(putchar);
    })");
  CHECK(shop.output_of("g++ -std=c++17 -fno-exceptions" + include_flags +
                       "main.cpp registration.cpp f.a && ./a.out") == "a::b::next 1 0 IBM");
}

TEST_CASE("a standalone runtime serves a library that has none") {
  const Workshop shop;
  Smoother().compile(shop, "bare", "host-no_runtime");
  CHECK(shop.output_of("nm bare.a").find("halide_") == std::string::npos);
  const auto written = compile_standalone_runtime(
      {{OutputFileType::static_library, shop / "runtime.a"}, {OutputFileType::stmt, shop / "no"}},
      get_host_target());
  CHECK(written.size() == 1);
  CHECK(shop.run_c("#include \"bare.h\"\n#include <HalideRuntime.h>\n" + buffers + R"(
    struct halide_mutex mutex;
    void work(void* offset) {
      halide_mutex_lock(&mutex);
      show(bare(&in, *(char*)offset, &out));
      halide_mutex_unlock(&mutex);
    }
    int main(void) { halide_join_thread(halide_spawn_thread(work, "\1")); })",
                   include_flags + "bare.a runtime.a") == "0: -12 281 342;");
}

} // namespace
} // namespace sylvite::testing
