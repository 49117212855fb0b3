# cmake -DINPUTS=<files> -DNAME=<variable> -DOUTPUT=<source> -P embed.cmake
#
# Writes a C++ source that holds the bytes of some files, in order.
foreach(input IN LISTS INPUTS)
  file(READ ${input} part HEX)
  string(APPEND bytes ${part})
endforeach()
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE ${OUTPUT} "#include <string_view>
namespace sylvite::codegen {
alignas(8) static constexpr char bytes[] = \"${bytes}\";
extern constexpr std::string_view ${NAME}{bytes, sizeof bytes - 1};
}
")
