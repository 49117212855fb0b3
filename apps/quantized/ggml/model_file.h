// The tensors of a GGUF file, which ggml's own reader finds.
#pragma once

#include <ggml-cpp.h>

#include <string>
#include <vector>

namespace sylvite::quantized {

class ModelFile {
public:
  /// Reads only the header.
  explicit ModelFile(std::string path);

  /// They have types and shapes, but no data.
  std::vector<const ggml_tensor*> tensors() const;
  const ggml_tensor& tensor(const std::string& name) const;
  std::vector<uint8_t> read(const ggml_tensor& tensor) const;

private:
  std::string path_;
  gguf_context_ptr header_;
  ggml_context_ptr shapes_;
};

} // namespace sylvite::quantized
