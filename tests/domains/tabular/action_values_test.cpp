#include "fogbench/domains/tabular/action_values.hpp"

#include <fmt/format.h>

#include <cmath>

#include "domains/tabular/samples.hpp"

namespace fogbench::samples {
namespace {

// With the state known, Tiger pays 10 a step. Under FIB it is known after listening, so the agent
// listens and opens by turns.
TEST(ActionValues, MatchTigersClosedFormsAtAnyDiscount) {
  for (const double discount : {0.0, 0.5, 0.95, 0.99999, 0.9999999}) {
    SCOPED_TRACE(discount);
    const Tabular table = read(replaced(kTiger, "0.95", fmt::to_string(discount)));
    const double ever = 1 / (1 - discount);
    const double tolerance = 1e-7 * ever;
    const ActionValues qmdp = qmdp_values(table);
    EXPECT_NEAR(qmdp.at_start_corners(table), 10 * ever, tolerance);
    EXPECT_NEAR(qmdp.at_start(table), -1 + (discount * 10 * ever), tolerance);
    EXPECT_NEAR(fib_values(table, qmdp).at_start(table),
                ((10 * discount) - 1) * ever / (1 + discount), tolerance);
    EXPECT_NEAR(blind_values(table).at_start(table), -ever, tolerance);
  }
}

// Neither sweeps nor a Krylov method get round a long, shuffled cycle in good time.
TEST(ActionValues, SolveALongCycleNearDiscountOne) {
  constexpr int kLength = 2003;
  std::string text = fmt::format(
      "discount: 0.99999 values: reward states: {} actions: 1 observations: 1 start: 0 O:* uniform "
      "R:*:0:*:* 1\n",
      kLength);
  for (int state = 0; state < kLength; ++state)
    text += fmt::format("T:0:{}:{} 1\n", state, (state + 777) % kLength);
  const Tabular table = read(text);
  EXPECT_NEAR(qmdp_values(table).at_start(table), 1 / (1 - std::pow(0.99999, kLength)), 1e-7);
}

// A guess at a fresh coin is worth nothing, though seeing the coin would be worth much.
TEST(ActionValues, SettleOnAValueOfZero) {
  const Tabular table = read(
      "discount: 0.99999 values: reward states: 2 actions: 2 observations: 1 T:* uniform O:* "
      "uniform R:*:*:*:* 0 R:0:0:*:* 1 R:1:1:*:* 1 R:0:1:*:* -1 R:1:0:*:* -1");
  EXPECT_NEAR(fib_values(table, qmdp_values(table)).at_start(table), 0, 1e-6);
}

TEST(ActionValues, AreOrderedOnRandomModels) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Tabular table = random_table(seed, 4, 3, 2, seed % 2 == 0 ? 0.9 : 0.9999, 1 + (seed % 3));
    const ActionValues qmdp = qmdp_values(table);
    const std::vector<double> bounds = {
        blind_values(table).at_start(table) - 1e-5, fib_values(table, qmdp).at_start(table),
        qmdp.at_start(table) + 1e-5, qmdp.at_start_corners(table) + 2e-5};
    EXPECT_TRUE(std::ranges::is_sorted(bounds)) << seed;
  }
}

TEST(ActionValues, NeedADiscount) {
  const Tabular table = read(replaced(kTiger, "0.95", "1"));
  EXPECT_THAT([&] { qmdp_values(table); }, refuses("need a discount below 1"));
  EXPECT_THAT([&] { blind_values(table); }, refuses("need a discount below 1"));
}

}  // namespace
}  // namespace fogbench::samples
