/* Calls two generated libraries from C, and prints what they make of the number 7. */
#include "HalideRuntime.h"
#include "brighten.h"
#include "same.h"

#include <stdio.h>

int main(void) {
  int values[3][20] = {{[13] = 7}};
  halide_dimension_t shape = {0, 20, 1, 0};
  halide_buffer_t buffers[3];
  for (int i = 0; i < 3; ++i) {
    buffers[i] = (halide_buffer_t){
        .host = (uint8_t*)values[i], .type = {halide_type_int, 32, 1}, .dimensions = 1, .dim = &shape};
  }
  if (brighten(&buffers[0], &buffers[1]) != 0 || same(&buffers[0], &buffers[2]) != 0) return 1;
  printf("%d %d\n", values[1][13], values[2][13]);
  return 0;
}
