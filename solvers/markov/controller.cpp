#include "fogbench/solvers/markov/controller.hpp"

#include <boost/random/gamma_distribution.hpp>
#include <limits>

namespace fogbench::markov {

Controller Controller::uniform(const EmissionForm& form, int memory) {
  form.check_size(memory);
  Controller controller{form.actions(), memory, {}};
  controller.chances.assign(form.signals.size() * memory * controller.choices(),
                            1.0 / controller.choices());
  return controller;
}

void Controller::compose(std::span<const double> policy, std::span<const double> updates) {
  for (std::size_t pair = 0, at = 0; pair < policy.size(); ++pair) {
    for (int next = 0; next < memory; ++next, ++at) chances[at] = policy[pair] * updates[at];
  }
}

std::vector<std::string> with_memory(const std::vector<std::string>& names, int memory) {
  if (memory == 1) return names;
  std::vector<std::string> joined;
  for (const std::string& name : names) {
    for (int held = 0; held < memory; ++held) {
      joined.push_back(name + ", memory " + std::to_string(held));
    }
  }
  return joined;
}

void draw_rows(std::span<double> rows, int width, double concentration, Stream stream) {
  StreamEngine engine(stream);
  boost::random::gamma_distribution<double> gamma(concentration);
  for (std::size_t first = 0; first < rows.size(); first += width) {
    const std::span<double> row = rows.subspan(first, width);
    double sum = 0;
    for (double& chance : row) sum += chance = gamma(engine) + std::numeric_limits<double>::min();
    for (double& chance : row) chance /= sum;
  }
}

}  // namespace fogbench::markov
