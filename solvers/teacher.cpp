#include "fogbench/solvers/teacher.hpp"

#include <boost/algorithm/string/replace.hpp>

namespace fogbench {

std::vector<OptionSpec> Teacher::options() {
  return {text_option("teacher", "despot",
                      "The solver that plays the examples, with ; for each comma in its options"),
          text_option("teacher_budget", "1e5steps", "What it may spend on a decision")};
}

Teacher::Teacher(const Options& options)
    : choice_(Registry<SolverEntry>::configure(
          boost::replace_all_copy(options.get<std::string>("teacher"), ";", ","))),
      budget_(Budget::parse(options.get<std::string>("teacher_budget"))) {}

Episode Teacher::start(std::shared_ptr<const Model> model, std::uint64_t seed,
                       std::uint64_t index) {
  if (model != model_) {
    belief_.reset();
    solver_.reset();
    model_ = std::move(model);
    // Each model settles every "auto" for itself, as their sizes may differ.
    Configured<SolverEntry> choice = choice_;
    Configured<BeliefEntry> belief = configure_belief(choice);
    solver_ = make_solver(choice, *model_, 1);
    belief_ = solver_->make_belief(*model_, belief, 1);
  }
  return {*model_, *solver_, *belief_, {seed, index, model_->info().horizon, budget_}};
}

}  // namespace fogbench
