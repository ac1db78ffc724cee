// fogbench inspect: the sizes and the classic bounds of a domain's tabular form.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

// A figure that this model does not have is null, and the user is told why, once.
class Inspection {
 public:
  template <class Compute>
  Json or_null(Compute compute) {
    try {
      return compute();
    } catch (const UsageError& error) {
      if (!std::ranges::contains(reasons_, error.what())) tell(reasons_.emplace_back(error.what()));
      return nullptr;
    }
  }

 private:
  std::vector<std::string> reasons_;
};

class InspectCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.domain(domain_);
    flags.seed(seed_);
  }

  void run(const Output& output) override {
    const std::shared_ptr<const Model> model = Domain(domain_).model(seed_);
    const Tabulation& tabulation = model->tabulation();
    const Tabular& table = tabulation.dynamics();
    const Space& observations = model->info().observations;
    Inspection figures;
    Json result = {{"domain", domain_},
                   {"states", table.states},
                   {"actions", table.actions},
                   {"observations", observations.discrete() ? Json(observations.count) : Json()},
                   {"fully_observed", table.groups()},
                   {"discount", table.discount},
                   {"horizon", model->info().horizon}};
    result["nonzeros"] = {
        {"start", table.start_by_group().entries()},
        {"transitions", table.transitions.entries()},
        {"emissions", figures.or_null([&] { return tabulation.table().emissions.entries(); })}};
    for (std::size_t bound = 0; bound < kTabularBoundNames.size(); ++bound) {
      result["bounds"][std::string(kTabularBoundNames[bound])] =
          figures.or_null([&] { return tabulation.at_start(static_cast<TabularBound>(bound)); });
    }
    result["bounds"]["fib_corners"] = figures.or_null(
        [&] { return tabulation.values(TabularBound::kFib).at_start_corners(table); });
    output.print(result);
  }

 private:
  std::string domain_;
  std::uint64_t seed_ = 0;
};

const Registered<CommandEntry> kInspect(
    command<InspectCommand>("inspect", "Sizes and bounds of a tabular model"));

}  // namespace
}  // namespace fogbench
