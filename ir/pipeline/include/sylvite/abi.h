/* The layout of the buffers that generated code takes, and the codes that it returns.
 * They are Halide's, so that code from either compiler can call the other. This is C. */
#pragma once

#include <stddef.h>
#include <stdint.h>
