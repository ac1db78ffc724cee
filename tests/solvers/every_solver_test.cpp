// What every registered solver must do, at its defaults and as each of its examples.

#include <gtest/gtest.h>

#include "checks.hpp"
#include "fogbench/solvers/solver.hpp"
#include "names.hpp"

namespace fogbench {
namespace {

class EverySolver : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Registry, EverySolver,
                         testing::ValuesIn(Registry<SolverEntry>::examples()), test_name);

TEST_P(EverySolver, PassesTheCommonChecks) {
  const auto choice = Registry<SolverEntry>::configure(GetParam());
  if (choice.entry->with(choice.options).needs.learnt_file) GTEST_SKIP() << "it needs a file";
  expect_to_pass(solver_checks(GetParam()));
}

}  // namespace
}  // namespace fogbench
