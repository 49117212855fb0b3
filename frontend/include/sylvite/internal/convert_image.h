// Converts images between element types, so that black stays black and white stays white.
#pragma once

#include <sylvite/float16.h>
#include <sylvite/runtime_buffer.h>

#include <cstring>
#include <limits>

namespace sylvite::Internal {

/// Reads and writes a brightness: 1 is 1.0 in a float, and all ones in an integer.
struct SampleCoding {
  halide_type_t type;
  double (*read)(const uint8_t*);
  void (*write)(uint8_t*, double);
};

template <typename T>
double read_sample(const uint8_t* address) {
  const auto value = static_cast<double>(*reinterpret_cast<const T*>(address));
  if constexpr (std::is_integral_v<T>)
    return value / static_cast<double>(std::numeric_limits<T>::max());
  return value;
}

template <typename T>
void write_sample(uint8_t* address, double value) {
  T& sample = *reinterpret_cast<T*>(address);
  if constexpr (std::is_same_v<T, bool>) {
    sample = value != 0;
  } else if constexpr (std::is_integral_v<T>) {
    constexpr T white = std::numeric_limits<T>::max();
    const double scaled = value * static_cast<double>(white) + 0.5;
    sample = value >= 1 ? white : value > 0 ? static_cast<T>(scaled) : 0; // NaN is black.
  } else {
    sample = static_cast<T>(value);
  }
}

template <typename T>
constexpr SampleCoding sample_coding{halide_type_of<T>(), read_sample<T>, write_sample<T>};

/// As in Halide, signed integers are taken as their unsigned bits.
inline SampleCoding coding_of(halide_type_t type) {
  if (type.code == halide_type_int) type.code = halide_type_uint;
  for (const SampleCoding& coding :
       {sample_coding<bool>, sample_coding<uint8_t>, sample_coding<uint16_t>,
        sample_coding<uint32_t>, sample_coding<uint64_t>, sample_coding<float16_t>,
        sample_coding<bfloat16_t>, sample_coding<float>, sample_coding<double>})
    if (coding.type == type) return coding;
  buffer_error("an image cannot have elements of " + element_name(type));
}

/// The result is a new, planar buffer.
inline Runtime::Buffer<> convert_samples(const UntypedBuffer& image, halide_type_t type) {
  const halide_buffer_t& from = image.raw();
  Runtime::Buffer<> result(UntypedBuffer::allocated(type, packed(image.shape())));
  if (from.type == type) {
    result.untyped().copy_from(image);
    return result;
  }
  const halide_buffer_t& to = *result.raw_buffer();
  const auto read = coding_of(from.type).read;
  const auto write = coding_of(type).write;
  RowWalk<2>({&to, &from})([&](const auto& starts, const auto& steps, ptrdiff_t length) {
    for (ptrdiff_t n = 0; n < length; ++n)
      write(to.host + (starts[0] + n * steps[0]) * type.bytes(),
            read(from.host + (starts[1] + n * steps[1]) * from.type.bytes()));
  });
  return result;
}

} // namespace sylvite::Internal
