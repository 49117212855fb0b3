// What the cost model believes of a processor. Times are in cycles.
#pragma once

#include <sylvite/target.h>

#include <array>

namespace sylvite::tuner {

struct Cache {
  double bytes;
  double miss;      ///< For each byte that comes from beyond it.
  double run_bytes; ///< What a jump to another place costs, as so many more bytes.
};

struct Machine {
  Machine(const Target& target, int cores);

  int cores;
  int vector_bytes;
  int registers;
  bool has_byte_dot_products;

  double operation = 0.35;
  double load = 0.55;
  double store = 1;
  double gathered_lane = 1;
  double code_growth = 0.001; ///< How much slower a block is for each operation that it holds.
  double loop_start = 8;
  double allocation = 60;
  double task = 150;
  double parallel_loop = 4000;
  std::array<Cache, 3> caches{
      {{32 << 10, 0.01, 64}, {512 << 10, 0.04, 384}, {8 << 20, 0.07, 1024}}};
};

} // namespace sylvite::tuner
