// What the fuzzer of each parser defines, and what they share. docs/fuzzing.md describes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sylvite::testing {

/// Inputs to start from, which are taken from the project's files or made now.
std::vector<std::string> seeds();

/// Any exception that comes out of it is a failure.
void try_input(const std::string& input);

/// Ends the run unless the property holds, and shows the two texts that it is about.
void require(bool holds, std::string_view property, std::string_view first = {},
             std::string_view second = {});

/// The text of each file under a folder of the project that has this extension, in order of path.
std::vector<std::string> project_files(const std::string& folder, std::string_view extension);

/// Each part of the text that lies between the two marks.
std::vector<std::string> parts_between(std::string_view text, std::string_view open,
                                       std::string_view close);

} // namespace sylvite::testing
