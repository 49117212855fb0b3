// Builds programs against libraries that were compiled ahead of time, as their users do.
#pragma once

#include "shell.h"
#include "text.h"

#include <doctest/doctest.h>
#include <sylvite/sylvite.h>

#include <ostream>
#include <string>

namespace sylvite::testing {

/// The headers that work without the compiler.
inline const std::string include_flags =
    " -I'" SOURCE_FOLDER "/frontend/halide' -I'" SOURCE_FOLDER "/frontend/include'"
    " -I'" SOURCE_FOLDER "/codegen/include' -I'" SOURCE_FOLDER "/ir/pipeline/include'"
    " -I'" SOURCE_FOLDER "/ir/core/include' ";

class Workshop : public Shell {
public:
  /// What a command prints. It must succeed.
  std::string output_of(const std::string& command) const {
    const int status = run(command);
    INFO(command, "\n", errors());
    REQUIRE(status == 0);
    return output();
  }

  /// Runs a C program that has no include path, and links only these files, libc and pthreads.
  std::string run_c(const std::string& program, const std::string& files) const {
    write("main.c", program);
    return output_of("gcc -std=c99 -Wall -Wextra -Werror main.c " + files + " -pthread && ./a.out");
  }
};

/// Equals any text that holds the words.
struct Mentions {
  std::string words;

  friend bool operator==(const std::string& text, const Mentions& part) {
    return contains(text, part.words);
  }
  friend std::ostream& operator<<(std::ostream& stream, const Mentions& part) {
    return stream << "text with `" << part.words << "`";
  }
};

/// The message of the CompileError that an action throws.
std::string refusal_of(const auto& action) {
  try {
    action();
  } catch (const CompileError& error) {
    return error.what();
  }
  return "nothing was refused";
}

} // namespace sylvite::testing
