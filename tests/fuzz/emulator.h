// Runs cases that were compiled for the other architecture, under qemu-user.
#pragma once

#include "fuzz/case.h"
#include "scratch_folder.h"

#include <span>
#include <sstream>

namespace sylvite::fuzz {

/// What the guest program answered, run by run, with each end watched in turn.
class Answers {
public:
  explicit Answers(const std::string& bytes) : stream_(bytes) {}

  /// Fills the outputs of the next run, or throws the RuntimeError that it ended in.
  void read(std::vector<Buffer<>>& outputs);

private:
  std::istringstream stream_;
};

class Emulator {
public:
  /// Builds the guest program with the cross compiler.
  explicit Emulator(const Target& target);

  void compile(Pipeline& pipeline, const Objects& objects) const;
  /// Runs what was last compiled. A signal that ends the guest is raised in this process.
  Answers run(std::span<const Run> runs) const;

private:
  void shell(const std::string& command) const;

  Target target_;
  std::string machine_; ///< As the names of its tools spell it.
  testing::ScratchFolder folder_;
};

} // namespace sylvite::fuzz
