// Runs commands as a user would, in a folder of their own.
#pragma once

#include "scratch_folder.h"

#include <sys/wait.h>

namespace sylvite::testing {

/// The test is compiled with SYLVITE_BIN, the folder of the programs that were built.
class Shell : public ScratchFolder {
public:
  /// Returns the exit code.
  int run(const std::string& command) const {
    write(".command", "PATH='" SYLVITE_BIN "':$PATH\ncd '" + path() + "'\n" + command);
    const std::string line = "sh '" + *this / ".command" + "' >'" + *this / ".output" + "' 2>'" +
                             *this / ".errors" + "'";
    const int status =
        std::system(line.c_str()); // NOLINT(concurrency-mt-unsafe,bugprone-command-processor)
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  std::string output() const { return read(".output"); }
  std::string errors() const { return read(".errors"); }
};

} // namespace sylvite::testing
