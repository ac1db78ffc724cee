#include "fogbench/solvers/consultation.hpp"

#include <fmt/format.h>

namespace fogbench {

void Consultation::begin_trial(int trial, const World& world) const {
  listener->begin_trial(trial);
  if (suggester != nullptr) suggester->begin_trial(trial, world);
}

void Consultation::watch(const World& world) const {
  if (suggester != nullptr) suggester->watch(world);
}

std::optional<Cell> Consultation::message(const World& world) const {
  const Stream stream = world.bystander_stream();
  if (suggester == nullptr || stream.child(0).unit() >= reception) return std::nullopt;
  return suggester->suggest(world, stream.child(1));
}

void Consultation::add_trial(int trial, int steps, double discounted_return,
                             Measures& measures) const {
  Measures figures = {{"steps", steps}};
  listener->add_measures(figures);
  if (suggester != nullptr) suggester->add_measures(figures);
  for (const auto& [name, figure] : figures) measures[name] += figure / trials;
  if (trials == 1) return;
  figures["return"] = discounted_return;
  for (const auto& [name, figure] : figures) {
    measures[fmt::format("{}[{}]", name, trial + 1)] = figure;
  }
}

}  // namespace fogbench
