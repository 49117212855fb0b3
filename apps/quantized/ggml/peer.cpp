#include "quantized/ggml/peer.h"

#include "quantized/layout.h"

#include <fmt/core.h>

#include <cmath>
#include <random>

namespace sylvite::quantized {
namespace {

/// Sums in another order differ by less. An activation that lies on a tie, which ggml's own paths
/// round either way, can come near it.
constexpr double greatest_difference = 1e-4;

ggml_backend_dev_t processor() {
  return ggml_backend_reg_dev_get(ggml_backend_cpu_reg(), 0);
}

std::vector<ggml_backend_buffer_type_t> layouts() {
  std::vector all{ggml_backend_cpu_buffer_type()};
  const auto extras =
      reinterpret_cast<ggml_backend_dev_get_extra_bufts_t>(ggml_backend_reg_get_proc_address(
          ggml_backend_cpu_reg(), "ggml_backend_dev_get_extra_bufts"));
  for (ggml_backend_buffer_type_t* extra = extras(processor()); *extra != nullptr; ++extra) {
    all.push_back(*extra);
  }
  return all;
}

ggml_threadpool* start_threads(int count) {
  ggml_threadpool_params parameters = ggml_threadpool_params_default(count);
  parameters.paused = true;
  return ggml_threadpool_new(&parameters);
}

} // namespace

ggml_type ggml_type_of(const Format& format) {
  for (int i = 0; i < GGML_TYPE_COUNT; ++i) {
    const auto type = static_cast<ggml_type>(i);
    const char* name = ggml_type_name(type);
    if (name != nullptr && find_format(name) == &format) return type;
  }
  throw Error("error: this ggml has no " + std::string(format.name));
}

Buffer<float> random_floats(int width, int height, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  Buffer<float> values(width, height);
  values.for_each_value([&](float& value) { value = normal(random); });
  return values;
}

PeerThreads::PeerThreads(int count)
    : count_(count), pool_(start_threads(count), ggml_threadpool_free) {}

PeerProduct::PeerProduct(ggml_type type, int rows, const Buffer<float>& activations)
    : context_(ggml_init(
          {.mem_size = 3 * ggml_tensor_overhead() + ggml_graph_overhead(), .no_alloc = true})),
      weights_(ggml_new_tensor_2d(context_.get(), type, activations.width(), rows)),
      activations_(ggml_new_tensor_2d(context_.get(), GGML_TYPE_F32, activations.width(),
                                      activations.height())),
      product_(ggml_mul_mat(context_.get(), weights_, activations_)),
      graph_(ggml_new_graph(context_.get())) {
  ggml_build_forward_expand(graph_, product_);
}

std::vector<PeerProduct> PeerProduct::every_path(const Format& format,
                                                 std::span<const uint8_t> weights, int rows,
                                                 const Buffer<float>& activations) {
  std::vector<PeerProduct> paths;
  for (const ggml_backend_buffer_type_t layout : layouts()) {
    PeerProduct path(ggml_type_of(format), rows, activations);
    if (!path.load(layout, weights)) continue;
    ggml_backend_tensor_set(path.activations_, activations.data(), 0, activations.size_in_bytes());
    paths.push_back(std::move(path));
  }
  return paths;
}

bool PeerProduct::load(ggml_backend_buffer_type_t layout, std::span<const uint8_t> weights) {
  // An empty buffer is enough to ask whether the layout suits the product.
  const ggml_backend_buffer_ptr empty(ggml_backend_buft_alloc_buffer(layout, 0));
  weights_->buffer = empty.get();
  const bool is_supported = ggml_backend_dev_supports_op(processor(), product_);
  weights_->buffer = nullptr;
  if (!is_supported) return false;

  weights_memory_.reset(
      ggml_backend_buft_alloc_buffer(layout, ggml_backend_buft_get_alloc_size(layout, weights_)));
  if (!weights_memory_) throw std::bad_alloc();
  ggml_backend_tensor_alloc(weights_memory_.get(), weights_,
                            ggml_backend_buffer_get_base(weights_memory_.get()));
  prefer_huge_pages(weights_->data, weights.size()); // As ours have, though ggml does not ask.
  ggml_backend_tensor_set(weights_, weights.data(), 0, weights.size());
  other_memory_.reset(
      ggml_backend_alloc_ctx_tensors_from_buft(context_.get(), ggml_backend_cpu_buffer_type()));
  if (!other_memory_) throw std::bad_alloc();
  return true;
}

std::string_view PeerProduct::path() const {
  return ggml_backend_buffer_is_host(weights_memory_.get()) ? "plain" : "repacked";
}

void PeerProduct::plan(const PeerThreads& threads) {
  plan_ = ggml_graph_plan(graph_, threads.count_, threads.pool_.get());
  scratch_.resize(plan_.work_size);
  plan_.work_data = scratch_.data();
}

void PeerProduct::run() {
  if (ggml_graph_compute(graph_, &plan_) != GGML_STATUS_SUCCESS) {
    throw Error("error: ggml could not compute the product");
  }
}

double PeerProduct::checked_difference(const Buffer<float>& product) const {
  const auto* expected = static_cast<const float*>(product_->data);
  double error = 0, size = 0;
  for (size_t i = 0; i < product.number_of_elements(); ++i) {
    error += std::pow(product.data()[i] - expected[i], 2);
    size += std::pow(expected[i], 2);
  }
  const double difference = error == 0 ? 0 : std::sqrt(error / size);
  if (difference <= greatest_difference) return difference;
  throw Error(fmt::format("error: the product of {} weights differs from ggml's {} one by {:.1e}",
                          ggml_type_name(weights_->type), path(), difference));
}

} // namespace sylvite::quantized
