#include <sylvite/target.h>

#include <doctest/doctest.h>

#include <cstdlib>

namespace sylvite {
namespace {

using doctest::Contains;

TEST_CASE("a target is written in one order, however it was read") {
  CHECK(Target("linux-sse41-64-avx2-x86-tune_znver3").to_string() ==
        "x86-64-linux-tune_znver3-avx2-sse41");
  CHECK(Target("arm-64-linux-vector_bits_256-sve2").to_string() ==
        "arm-64-linux-sve2-vector_bits_256");
  CHECK(Target(Target().to_string()) == Target());
}

TEST_CASE("every feature has a name that reads back") {
  for (int index = 0; index < Target::FeatureEnd; ++index) {
    const auto feature = static_cast<Target::Feature>(index);
    CHECK(Target::feature_from_name(Target::feature_to_name(feature)) == feature);
  }
}

TEST_CASE("a bad target string is an error that says why, at the user's line") {
  CHECK_THROWS_WITH_AS(Target("x86-64-linux-avx3"), Contains("`avx3` is not"), CompileError);
  CHECK_THROWS_WITH(Target("x86-64"), Contains("no operating system"));
  CHECK_THROWS_WITH(Target("x86-arm-64-linux"), Contains("both `x86` and `arm`"));
  CHECK_THROWS_WITH(Target("arm-64-linux-avx2"), Contains("`avx2` is a feature of x86"));
  CHECK_THROWS_WITH(Target("jit-host"), Contains("target_test.cpp"));
  CHECK(!Target::validate_target_string("host-"));
  CHECK(!Target::validate_target_string("host-vector_bits_"));
}

TEST_CASE("a control character in a target string is refused, and shown") {
  CHECK_THROWS_WITH(Target("host-jit\r"), Contains("`jit\\x0d` is not"));
  CHECK_THROWS_WITH(Target(std::string("host\0-cuda", 10)), Contains("`host\\x00` is not"));
}

TEST_CASE("vectors are as wide as the features allow") {
  CHECK(Target("x86-64-linux").natural_vector_size<float>() == 4);
  CHECK(Target("x86-64-linux-avx").natural_vector_size<float>() == 8);
  CHECK(Target("x86-64-linux-avx").natural_vector_size<int>() == 4);
  CHECK(Target("x86-64-linux-avx512_zen4").natural_vector_size<uint8_t>() == 64);
  CHECK(Target("arm-64-linux").natural_vector_size(Int(16)) == 8);
}

TEST_CASE("a GPU can be named but is not supported") {
  const Target target("x86-64-linux-cuda-cuda_capability_61");
  CHECK(target.has_gpu_feature());
  CHECK(target.get_cuda_capability_lower_bound() == 61);
  CHECK(!target.supported());
  CHECK(target.without_feature(Target::CUDA).supported());
}

TEST_CASE("a target that cannot be compiled for is not supported") {
  for (const char* text : {"x86-64-windows", "arm-64-osx", "arm-32-linux", "x86-64-linux-msan"})
    CHECK_MESSAGE(!Target(text).supported(), text);
  CHECK(Target("arm-64-linux-arm_dot_prod").supported());
}

TEST_CASE("the host is supported, and has all that its features imply") {
  const Target host = get_host_target();
  CHECK(host.supported());
  CHECK(host == host.with_implied_features());
  CHECK(Target("host-no_asserts") == host.with_feature(Target::NoAsserts));
#ifdef __x86_64__
  CHECK(host.has_feature(Target::AVX2) == (__builtin_cpu_supports("avx2") != 0));
#endif
}

TEST_CASE("the environment chooses targets, but the JIT's must run here") {
  setenv("HL_TARGET", "arm-32-android", 1);
  setenv("HL_JIT_TARGET", "arm-32-android", 1);
  CHECK(get_target_from_environment().os == Target::Android);
  CHECK_THROWS_WITH(get_jit_target_from_environment(), Contains("cannot run"));
  setenv("HL_JIT_TARGET", "fast", 1);
  CHECK_THROWS_WITH(get_jit_target_from_environment(), Contains("HL_JIT_TARGET"));
  unsetenv("HL_TARGET");
  unsetenv("HL_JIT_TARGET");
  CHECK(get_jit_target_from_environment() == get_host_target().with_feature(Target::JIT));
}

} // namespace
} // namespace sylvite
