#include "fogbench/solvers/learnt/curves.hpp"

#include <array>
#include <cmath>

namespace fogbench::learnt {
namespace {

using Field = std::pair<const char*, float Curves::Point::*>;
constexpr std::array kFields = {Field{"curve_cpu_seconds", &Curves::Point::cpu_seconds},
                                Field{"curve_episodes", &Curves::Point::episodes},
                                Field{"curve_return", &Curves::Point::mean_return},
                                Field{"curve_value_loss", &Curves::Point::value_loss},
                                Field{"curve_policy_loss", &Curves::Point::policy_loss}};

}  // namespace

Curves::Curves(const WeightsFile& file) : points_(file.array(kFields.front().first).size()) {
  for (const auto& [name, field] : kFields) {
    const std::vector<float>& numbers = file.array(name, points_.size());
    for (std::size_t index = 0; index < size(); ++index) points_[index].*field = numbers[index];
  }
}

void Curves::save(Arrays& arrays) const {
  for (const auto& [name, field] : kFields) {
    std::vector<float>& numbers = arrays[name];
    for (const Point& point : points_) numbers.push_back(point.*field);
  }
}

Figures Curves::figures() const {
  Figures figures = {{"iterations", std::int64_t{std::ssize(points_)}},
                     {"episodes", std::int64_t{std::llround(last().episodes)}},
                     {"training_cpu_seconds", double{last().cpu_seconds}}};
  Arrays arrays;
  save(arrays);
  for (const auto& [name, numbers] : arrays) {
    figures.emplace_back(name, std::vector<double>(numbers.begin(), numbers.end()));
  }
  return figures;
}

}  // namespace fogbench::learnt
