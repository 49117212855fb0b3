// The C function behind the fuzzer's extern stages. It is built for the emulator too.
#include <sylvite/runtime_buffer.h>

#include <algorithm>
#include <functional>

extern "C" int xor_with_neighbour(halide_buffer_t* input, int axis, int steps,
                                  halide_buffer_t* output) {
  if (input->is_bounds_query()) {
    std::copy_n(output->dim, output->dimensions, input->dim);
    input->dim[axis].min += std::min(steps, 0);
    input->dim[axis].extent += std::abs(steps);
    return 0;
  }
  sylvite::Runtime::Buffer<>(*output).for_each_element([&](const int* point) {
    const uint8_t* const here = input->address_of(point);
    const int bytes = input->type.bytes();
    const uint8_t* const there = here + ptrdiff_t{steps} * input->dim[axis].stride * bytes;
    std::transform(here, here + bytes, there, output->address_of(point), std::bit_xor());
  });
  return 0;
}
