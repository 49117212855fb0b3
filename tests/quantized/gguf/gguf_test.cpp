// multiply_gguf on files that ggml writes.
#include "quantized/ggml/peer.h"
#include "shell.h"

#include <doctest/doctest.h>

namespace sylvite::quantized {
namespace {

using doctest::Contains;

struct Model : testing::Shell {
  /// Each tensor is named for its type.
  void save(const std::vector<ggml_type>& types) const {
    constexpr int depth = 512, rows = 40;
    const Buffer<float> values = random_floats(depth, rows, 7);
    const ggml_context_ptr memory(ggml_init({.mem_size = 1 << 20}));
    const gguf_context_ptr file(gguf_init_empty());
    for (const ggml_type type : types) {
      ggml_tensor* tensor = ggml_new_tensor_2d(memory.get(), type, depth, rows);
      ggml_quantize_chunk(type, values.data(), tensor->data, 0, rows, depth, nullptr);
      gguf_add_tensor(file.get(), ggml_set_name(tensor, ggml_type_name(type)));
    }
    REQUIRE(gguf_write_to_file(file.get(), (*this / "model").c_str(), false));
  }

  doctest::String refusal(const std::string& arguments) const {
    CHECK(run("multiply_gguf " + arguments) == 1);
    return errors().c_str();
  }
};

TEST_CASE_FIXTURE(Model, "the products of every format agree with ggml's") {
  std::vector types{GGML_TYPE_F32};
  for (const Format& format : formats()) types.push_back(ggml_type_of(format));
  save(types);
  for (const std::string columns : {"1", "9"}) {
    REQUIRE_MESSAGE(run("multiply_gguf model --columns " + columns) == 0, errors());
    const doctest::String printed = output().c_str();
    CHECK(printed == Contains("skipped: f32 is not supported"));
    for (const Format& format : formats()) {
      CHECK(printed == Contains((std::string(format.name) + "     40 x 512").c_str()));
    }
  }
}

TEST_CASE_FIXTURE(Model, "a file or a tensor that cannot be used is refused with the reason") {
  save({GGML_TYPE_Q2_K});
  CHECK(refusal("model") == Contains("no matrix in any of these formats: Q4_0"));
  CHECK(refusal("model q2_K") == Contains("q2_K is not supported"));
  CHECK(refusal("model other") == Contains("model has no tensor `other`"));

  save({GGML_TYPE_Q8_0});
  std::string bytes = read("model");
  write("short", bytes.substr(0, bytes.size() / 2));
  CHECK(refusal("short") == Contains("short is cut short"));
  for (const std::string& broken : {bytes.substr(0, 30), std::string(), std::string("some text")}) {
    write("broken", broken);
    CHECK(refusal("broken") == Contains("cannot read broken as a GGUF file"));
  }
  std::fill(bytes.end() - 1000, bytes.end(), '\xff');
  write("infinite", bytes);
  CHECK(refusal("infinite") == Contains("`q8_0` has a scale that is not finite"));
}

} // namespace
} // namespace sylvite::quantized
