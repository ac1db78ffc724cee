#pragma once

// What the networks share: layers, and weights with their optimiser.

#include <ATen/CPUGeneratorImpl.h>
#include <c10/core/InferenceMode.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/optim/adam.h>
#include <torch/types.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "fogbench/solvers/learnt/network.hpp"

namespace fogbench::learnt {

using torch::Tensor;

// Views, which LibTorch only reads.
template <class T>
Tensor view_of(const std::vector<T>& numbers) {
  return at::from_blob(const_cast<T*>(numbers.data()), {static_cast<std::int64_t>(numbers.size())},
                       c10::CppTypeToScalarType<T>::value);
}
inline Tensor rows_of(const std::vector<float>& numbers, std::size_t rows) {
  return view_of(numbers).view({static_cast<std::int64_t>(rows), -1});
}

inline void copy_out(const Tensor& tensor, std::vector<float>& numbers) {
  std::copy_n(tensor.contiguous().data_ptr<float>(), numbers.size(), numbers.begin());
}

struct Dense {
  Tensor weight;  // A row for each input.
  Tensor bias;

  Tensor operator()(const Tensor& inputs) const { return at::addmm(bias, inputs, weight); }
};

struct TwoLayers {
  Dense hidden;
  Dense last;

  Tensor operator()(const Tensor& inputs) const { return last(hidden(inputs).relu_()); }
};

// While it lives, this thread takes subnormal numbers for 0. Weights that decay and chances that
// vanish would otherwise slow every product many times over.
struct NoSubnormals {
  NoSubnormals() { at::globalContext().setFlushDenormal(true); }
  ~NoSubnormals() { at::globalContext().setFlushDenormal(false); }
  NoSubnormals(const NoSubnormals&) = delete;
  NoSubnormals& operator=(const NoSubnormals&) = delete;
};

// The members of Network, over tensors whose order of making is that of the file.
template <class Interface>
class Parameters : public Interface {
 public:
  [[nodiscard]] std::vector<float> weights() const final {
    return {all_.data_ptr<float>(), all_.data_ptr<float>() + all_.numel()};
  }

  void set_weights(const std::vector<float>& weights) final {
    std::copy(weights.begin(), weights.end(), all_.data_ptr<float>());
  }

  void descend(const std::vector<float>& slopes, double rate) final {
    const NoSubnormals fast;
    if (!adam_) adam_.emplace(std::vector{all_}, torch::optim::AdamOptions().eps(1e-6));
    adam_->param_groups().front().options().set_lr(rate);
    all_.mutable_grad() = view_of(slopes);
    adam_->step();
    all_.mutable_grad().reset();
  }

 protected:
  static constexpr double kReluGain = M_SQRT2;

  explicit Parameters(std::uint64_t seed) : random_(at::detail::createCPUGenerator(seed)) {}

  // Random and orthogonal, times `gain`.
  Tensor matrix(std::size_t inputs, std::size_t outputs, double gain) {
    const auto longer = static_cast<std::int64_t>(std::max(inputs, outputs));
    const auto shorter = static_cast<std::int64_t>(std::min(inputs, outputs));
    const Tensor tall = std::get<0>(at::linalg_qr(at::randn({longer, shorter}, random_))) * gain;
    return add((inputs < outputs ? tall.t() : tall).contiguous());
  }

  Dense dense(std::size_t inputs, std::size_t outputs, double gain = kReluGain) {
    return {matrix(inputs, outputs, gain), add(at::zeros({static_cast<std::int64_t>(outputs)}))};
  }

  TwoLayers two_layers(std::size_t inputs, std::size_t width, std::size_t outputs, double gain) {
    return {dense(inputs, width), dense(width, outputs, gain)};
  }

  // Call it once all are made. They then share one tensor's memory, which Adam moves in one go.
  void join() {
    const torch::NoGradGuard no_gradients;
    all_ = flat(tensors_);
    std::int64_t start = 0;
    for (const Tensor& tensor : tensors_) {
      tensor.set_data(all_.narrow(0, start, tensor.numel()).view_as(tensor));
      start += tensor.numel();
    }
  }

  [[nodiscard]] Gradient gradient_of(const Tensor& loss, const Tensor& value_loss,
                                     const Tensor& policy_loss) const {
    Gradient gradient{std::vector<float>(all_.numel()),
                      loss.item<double>(),
                      {value_loss.item<double>(), policy_loss.item<double>()}};
    copy_out(flat(torch::autograd::grad({loss}, tensors_)), gradient.slopes);
    return gradient;
  }

 private:
  Tensor add(const Tensor& tensor) { return tensors_.emplace_back(tensor.requires_grad_()); }

  static Tensor flat(std::vector<Tensor> tensors) {
    for (Tensor& tensor : tensors) tensor = tensor.reshape({-1});
    return at::cat(tensors);
  }

  at::Generator random_;
  std::vector<Tensor> tensors_;
  Tensor all_;
  std::optional<torch::optim::Adam> adam_;
};

}  // namespace fogbench::learnt
