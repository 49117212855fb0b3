// Chooses among the targets of a library, by asking the processor what it has.
#include "../calls.h"
#include "../sync.h"

#include <sylvite/cpu_features.h>

namespace sylvite::runtime {
namespace {

constexpr uint64_t bits(auto... positions) {
  return (... | (uint64_t{1} << positions));
}

/// The bits that a feature needs in one of the words that describe the processor.
struct Need {
  halide_target_feature_t feature;
  int word;
  uint64_t mask;
};

#ifdef __x86_64__

/// The registers of `cpuid`, by leaf, and the vector state that the kernel saves.
enum Word { Ecx1, Ebx7, Ecx7, Edx7, Eax71, Edx71, EcxExtended, SavedState, WordCount };

constexpr Need needs[] = {
    {halide_target_feature_sse41, Ecx1, bits(9, 19)},
    {halide_target_feature_avx, Ecx1, bits(20, 23, 28)},
    {halide_target_feature_avx, SavedState, bits(1, 2)},
    {halide_target_feature_fma, Ecx1, bits(12)},
    {halide_target_feature_fma4, EcxExtended, bits(16)},
    {halide_target_feature_f16c, Ecx1, bits(29)},
    // Code for AVX2 also uses MOVBE, BMI, BMI2 and LZCNT.
    {halide_target_feature_avx2, Ecx1, bits(22)},
    {halide_target_feature_avx2, Ebx7, bits(3, 5, 8)},
    {halide_target_feature_avx2, EcxExtended, bits(5)},
    {halide_target_feature_avxvnni, Eax71, bits(4)},
    {halide_target_feature_avx512, Ebx7, bits(16, 28)},
    {halide_target_feature_avx512, SavedState, bits(5, 6, 7)},
    {halide_target_feature_avx512_knl, Ebx7, bits(26, 27)},
    {halide_target_feature_avx512_skylake, Ebx7, bits(17, 30, 31)},
    {halide_target_feature_avx512_cannonlake, Ebx7, bits(21)},
    {halide_target_feature_avx512_cannonlake, Ecx7, bits(1)},
    {halide_target_feature_avx512_zen4, Ecx7, bits(6, 11, 12, 14)},
    {halide_target_feature_avx512_zen4, Eax71, bits(5)},
    {halide_target_feature_avx512_zen5, Edx7, bits(8)},
    {halide_target_feature_avx512_sapphirerapids, Edx7, bits(22, 23, 25)},
    {halide_target_feature_avx10_1, Edx71, bits(19)},
    {halide_target_feature_x86_apx, Edx71, bits(21)},
};

struct Registers {
  uint32_t eax, ebx, ecx, edx;
};

Registers cpuid(uint32_t leaf, uint32_t part = 0) {
  Registers r;
  asm("cpuid" : "=a"(r.eax), "=b"(r.ebx), "=c"(r.ecx), "=d"(r.edx) : "a"(leaf), "c"(part));
  return r;
}

void describe_processor(uint64_t* words) {
  words[Ecx1] = cpuid(1).ecx;
  words[EcxExtended] = cpuid(0x80000001).ecx;
  if (const uint64_t has_xgetbv = bits(27); (words[Ecx1] & has_xgetbv) != 0) {
    uint32_t state;
    asm volatile("xgetbv" : "=a"(state) : "c"(0) : "edx");
    words[SavedState] = state;
  }
  if (cpuid(0).eax < 7) return;
  const Registers first = cpuid(7);
  const Registers second = first.eax >= 1 ? cpuid(7, 1) : Registers{};
  words[Ebx7] = first.ebx;
  words[Ecx7] = first.ecx;
  words[Edx7] = first.edx;
  words[Eax71] = second.eax;
  words[Edx71] = second.edx;
}

#else

/// Linux's AT_HWCAP and AT_HWCAP2.
enum Word { Capabilities, Capabilities2, WordCount };

constexpr Need needs[] = {
    {halide_target_feature_arm_dot_prod, Capabilities, bits(20)},
    {halide_target_feature_arm_fp16, Capabilities, bits(9, 10)},
    {halide_target_feature_sve, Capabilities, bits(22)},
    {halide_target_feature_sve2, Capabilities2, bits(1)},
    // A version is known by the extensions that it made mandatory.
    {halide_target_feature_armv81a, Capabilities, bits(7, 8, 12)},
    {halide_target_feature_armv82a, Capabilities, bits(16)},
    {halide_target_feature_armv83a, Capabilities, bits(13, 14, 15)},
    {halide_target_feature_armv84a, Capabilities, bits(26, 27)},
    {halide_target_feature_armv85a, Capabilities2, bits(7, 8)},
    {halide_target_feature_armv86a, Capabilities2, bits(13, 14)},
    {halide_target_feature_armv87a, Capabilities2, bits(31)},
    {halide_target_feature_armv88a, Capabilities2, bits(43, 44)},
    {halide_target_feature_armv89a, Capabilities2, bits(34)},
};

void describe_processor(uint64_t* words) {
  words[Capabilities] = libc::getauxval(16);
  words[Capabilities2] = libc::getauxval(26);
}

#endif

} // namespace

const void* choose_variant(const Variant* variants, int count, const void** choice) {
  if (const void* known = load(*choice)) return known;
  const Variant* variant = variants;
  while (variant != variants + count - 1 &&
         halide_can_use_target_features(Variant::word_count, variant->features) == 0) {
    ++variant;
  }
  exchange(*choice, variant->function);
  return variant->function;
}

extern "C" [[gnu::weak]] int halide_default_can_use_target_features(int count,
                                                                    const uint64_t* words) {
  uint64_t present[WordCount] = {};
  describe_processor(present);
  for (const auto& [feature, word, mask] : needs) {
    const bool is_wanted = feature / 64 < count && (words[feature / 64] & bits(feature % 64)) != 0;
    if (is_wanted && (present[word] & mask) != mask) return 0;
  }
  return 1;
}

} // namespace sylvite::runtime
