#include "quantized/ggml/model_file.h"

#include <sylvite/error.h>

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

namespace sylvite::quantized {
namespace {

void keep_first_error(ggml_log_level level, const char* text, void* kept) {
  std::string& first = *static_cast<std::string*>(kept);
  if (level == GGML_LOG_LEVEL_ERROR && first.empty()) first = text;
}

} // namespace

ModelFile::ModelFile(std::string path) : path_(std::move(path)) {
  std::string reason;
  ggml_context* shapes = nullptr;
  ggml_log_set(keep_first_error, &reason);
  header_.reset(gguf_init_from_file(path_.c_str(), {.no_alloc = true, .ctx = &shapes}));
  ggml_log_set([](ggml_log_level, const char*, void*) {}, nullptr);
  shapes_.reset(shapes);
  if (header_) return;
  if (reason.ends_with('\n')) reason.pop_back();
  throw Error(fmt::format("error: cannot read {} as a GGUF file\n  note: {}", path_,
                          reason.empty() ? "it ends too soon" : reason));
}

std::vector<const ggml_tensor*> ModelFile::tensors() const {
  std::vector<const ggml_tensor*> all;
  for (int64_t i = 0; i < gguf_get_n_tensors(header_.get()); ++i) {
    all.push_back(&tensor(gguf_get_tensor_name(header_.get(), i)));
  }
  return all;
}

const ggml_tensor& ModelFile::tensor(const std::string& name) const {
  if (const ggml_tensor* found = ggml_get_tensor(shapes_.get(), name.c_str())) return *found;
  throw Error(
      fmt::format("error: {} has no tensor `{}`\n  help: name none to see them all", path_, name));
}

std::vector<uint8_t> ModelFile::read(const ggml_tensor& tensor) const {
  const int64_t index = gguf_find_tensor(header_.get(), tensor.name);
  const size_t start =
      gguf_get_data_offset(header_.get()) + gguf_get_tensor_offset(header_.get(), index);
  const size_t size = ggml_nbytes(&tensor);
  const size_t file_size = std::filesystem::file_size(path_);
  if (start > file_size || size > file_size - start) {
    throw Error(
        fmt::format("error: {} is cut short: it ends before `{}` does", path_, tensor.name));
  }
  std::vector<uint8_t> bytes(size);
  std::ifstream file(path_, std::ios::binary);
  if (!file.seekg(static_cast<std::streamoff>(start))
           .read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    throw Error(fmt::format("error: cannot read `{}` from {}", tensor.name, path_));
  }
  return bytes;
}

} // namespace sylvite::quantized
