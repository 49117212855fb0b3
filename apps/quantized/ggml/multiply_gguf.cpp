// Multiplies the quantized matrices of a GGUF file by random activations, and checks each product
// against ggml's.
#include "quantized/ggml/model_file.h"
#include "quantized/ggml/peer.h"
#include "quantized/kernel.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <map>

namespace sylvite::quantized {
namespace {

/// Empty if it can be multiplied.
std::string obstacle(const ggml_tensor& tensor) {
  if (find_format(ggml_type_name(tensor.type)) == nullptr) {
    return fmt::format("{} is not supported", ggml_type_name(tensor.type));
  }
  if (ggml_is_empty(&tensor)) return "it is empty";
  if (ggml_nbytes(&tensor) > size_t{1} << 30) return "it has more than 1 GiB";
  return {};
}

class Multiplier {
public:
  Multiplier(const std::string& path, int columns) : file_(path), columns_(columns) {}

  void multiply_named(const std::string& name) {
    const ggml_tensor& tensor = file_.tensor(name);
    if (const std::string reason = obstacle(tensor); !reason.empty()) {
      throw Error(fmt::format("error: cannot multiply `{}`: {}", name, reason));
    }
    multiply(tensor);
  }

  void multiply_all() {
    for (const ggml_tensor* tensor : file_.tensors()) {
      if (const std::string reason = obstacle(*tensor); reason.empty()) {
        multiply(*tensor);
      } else {
        fmt::print("{:<32} skipped: {}\n", tensor->name, reason);
      }
    }
    if (!kernels_.empty()) return;
    std::string names;
    for (const Format& format : formats()) names += fmt::format(" {}", format.name);
    throw Error("error: the file has no matrix in any of these formats:" + names);
  }

private:
  /// Further dimensions, such as a layer's experts, count as more rows.
  void multiply(const ggml_tensor& tensor) {
    const Format& format = *find_format(ggml_type_name(tensor.type));
    const auto depth = static_cast<int>(tensor.ne[0]);
    const auto rows = static_cast<int>(ggml_nrows(&tensor));
    const std::vector<uint8_t> bytes = file_.read(tensor);
    if (!ggml_validate_row_data(tensor.type, bytes.data(), bytes.size())) {
      throw Error(fmt::format("error: `{}` has a scale that is not finite", tensor.name));
    }

    Kernel& kernel = kernels_.try_emplace(format.name, format).first->second;
    const Buffer<float> activations = random_floats(depth, columns_, 1);
    Buffer<float> product(rows, columns_);
    kernel.multiply(kernel.load(bytes, rows, depth), activations, product);

    double difference = 0;
    for (PeerProduct& path : PeerProduct::every_path(format, bytes, rows, activations)) {
      path.plan(threads_);
      path.run();
      difference = std::max(difference, path.checked_difference(product));
    }
    fmt::print("{:<32} {} {:>6} x {:<6} differs from ggml by {:.0e}\n", tensor.name, format.name,
               rows, depth, difference);
  }

  ModelFile file_;
  int columns_;
  PeerThreads threads_{1};
  std::map<std::string_view, Kernel> kernels_;
};

} // namespace
} // namespace sylvite::quantized

int main(int argc, char** argv) try {
  std::string path;
  std::vector<std::string> names;
  int columns = 1;
  CLI::App app("Multiplies a model's quantized matrices by random activations, as ggml does.");
  app.add_option("model", path, "A GGUF file")->required()->check(CLI::ExistingFile);
  app.add_option("tensors", names, "The tensors to multiply (default: all that can be)");
  app.add_option("--columns", columns, "How many columns of activations")
      ->check(CLI::Range(1, 4096))
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  sylvite::quantized::Multiplier multiplier(path, columns);
  if (names.empty()) multiplier.multiply_all();
  for (const std::string& name : names) multiplier.multiply_named(name);
} catch (const std::exception& error) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
