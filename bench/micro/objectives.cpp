// The kernels of multi-objective planning. Items are vectors, or for `best` products of a matrix's
// utility and a probability; `plain` takes the matrices one at a time.

#include <fmt/format.h>

#include <cmath>

#include "fogbench/bench/micro/micro.hpp"
#include "fogbench/kernels/stream.hpp"
#include "fogbench/solvers/objectives/alpha_matrices.hpp"

namespace fogbench::objectives {
namespace {

// On a sphere, so that none dominates another.
Front sphere(std::size_t count, std::size_t objectives) {
  Front front(count);
  for (std::size_t index = 0; index < count; ++index) {
    Value& value = front[index];
    for (std::size_t part = 0; part < objectives; ++part)
      value[part] = Stream(index).child(part).unit();
    const double length = std::sqrt(utility(value, value));
    for (double& part : value) part /= length;
  }
  return front;
}

void measure(benchmark::State& state, std::size_t objectives) {
  const Front front = sphere(32, objectives);
  while (state.KeepRunning()) benchmark::DoNotOptimize(hypervolume(front, {}, objectives));
  count_work(state, front.size(), sizeof(Value));
}

void reduce(benchmark::State& state, std::size_t objectives) {
  const Front all = sphere(256, objectives);
  Front front;
  while (state.KeepRunning()) {
    front = all;
    keep_undominated(front, objectives);
    thin_out(front, 32, {}, objectives);
  }
  count_work(state, all.size(), sizeof(Value));
}

void best_matrix(benchmark::State& state, bool plain) {
  constexpr std::size_t kStates = 64;
  constexpr Value kWeights = {0.5, 0.5};
  std::vector<SharedMatrix> matrices(256);
  for (std::size_t index = 0; index < matrices.size(); ++index) {
    AlphaMatrix matrix{0, std::vector<double>(2 * kStates)};
    for (int place = 0; double& value : matrix.values) value = Stream(index).child(place++).unit();
    matrices[index] = std::make_shared<AlphaMatrix>(matrix);
  }
  SparseRows belief;
  belief.add_dense_row(std::vector(kStates, 1.0 / kStates));
  const WeighedSet set(matrices, kWeights, 2);
  const std::vector<AlphaVector> vectors = set.vectors();
  while (state.KeepRunning()) {
    double best = plain ? 0 : set.best(belief.row(0)).utility;
    for (std::size_t index = 0; plain && index < vectors.size(); ++index) {
      best = std::max(best, belief.row(0).dot(vectors[index].values.data()));
    }
    benchmark::DoNotOptimize(best);
  }
  count_work(state, kStates * matrices.size(), sizeof(double));
}

void add_objectives_family() {
  for (const std::size_t objectives : {2, 3}) {
    add_benchmark(fmt::format("objectives/hypervolume/objectives:{}", objectives),
                  [=](auto& state) { measure(state, objectives); });
    add_benchmark(fmt::format("objectives/reduce/objectives:{}", objectives),
                  [=](auto& state) { reduce(state, objectives); });
  }
  add_benchmark("objectives/best/lanes", [](auto& state) { best_matrix(state, false); });
  add_benchmark("objectives/best/plain", [](auto& state) { best_matrix(state, true); });
}

const Registered<MicroEntry> kObjectives(
    {{.name = "objectives", .summary = "Fronts and alpha matrices"}, add_objectives_family});

}  // namespace
}  // namespace fogbench::objectives
