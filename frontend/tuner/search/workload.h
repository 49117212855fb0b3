// The arguments that candidates run on, and the results that they must give.
#pragma once

#include "frontend/tuner/analysis/graph.h"
#include "frontend/tuner/search/child.h"

#include <deque>
#include <map>
#include <string>
#include <vector>

namespace sylvite::tuner {

class Workload {
public:
  /// An input that is set to a buffer of the estimated shape keeps it. Others get random values.
  Workload(const Graph& graph, uint64_t seed);

  /// What a call passes for a parameter.
  const void* address_of(const Parameter& parameter) const { return addresses_.at(&parameter); }

  // A child calls these, after a run.
  void expect_outputs() const;
  /// How the outputs differ from those that are expected by more than rounding explains, or empty.
  std::string difference() const;

private:
  struct Output {
    std::string name;
    ir::Type type;
    const Runtime::Buffer<>& buffer;
    std::unique_ptr<SharedMemory> expected;
  };

  Runtime::Buffer<>& add_buffer(const Parameter& parameter, const Shape& shape);
  std::string difference(const Output& output) const;

  std::deque<uint64_t> scalars_;
  std::deque<Runtime::Buffer<>> buffers_;
  std::deque<Output> outputs_;
  std::map<const Parameter*, const void*> addresses_;
  double tolerance_ = 0; ///< As a share of the greatest output. It is 0 if no float is involved.
};

} // namespace sylvite::tuner
