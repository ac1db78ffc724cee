// What every registered domain must do, at its defaults and as each of its examples.

#include <gtest/gtest.h>

#include "checks.hpp"
#include "fogbench/domains/domain.hpp"
#include "names.hpp"

namespace fogbench {
namespace {

class EveryDomain : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Registry, EveryDomain,
                         testing::ValuesIn(Registry<DomainEntry>::examples()), test_name);

TEST_P(EveryDomain, PassesTheCommonChecks) { expect_to_pass(domain_checks(GetParam())); }

}  // namespace
}  // namespace fogbench
