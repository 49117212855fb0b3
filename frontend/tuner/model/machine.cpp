#include "frontend/tuner/model/machine.h"

namespace sylvite::tuner {

Machine::Machine(const Target& target, int cores)
    : cores(cores), vector_bytes(4 * target.natural_vector_size<float>()),
      registers(target.arch == Target::ARM || vector_bytes == 64 ? 32 : 16),
      has_byte_dot_products(target.with_implied_features().features_any_of(
          {Target::ARMDotProd, Target::AVXVNNI, Target::AVX512_Zen4})) {}

} // namespace sylvite::tuner
