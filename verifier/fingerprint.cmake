# Run as a script: defines what fingerprint.h declares, in the file OUTPUT.

foreach(part IN ITEMS soundness order)
  foreach(source IN LISTS ${part}_sources)
    file(SHA256 ${source} hash)
    string(SHA256 fingerprint "${fingerprint} ${hash}")
  endforeach()
  string(APPEND definitions "const std::string_view ${part}_fingerprint = \"${fingerprint}\";\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"verifier/fingerprint.h\"
namespace sylvite::verifier {
${definitions}}
")
