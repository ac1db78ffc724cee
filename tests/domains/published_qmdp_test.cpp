// QMDP does not search, so its return checks a whole domain against figures from elsewhere.

#include <gtest/gtest.h>

#include "solvers/agent.hpp"

namespace fogbench {
namespace {

double qmdp_return(std::string_view text, int models, int episodes_each) {
  Domain domain(text);
  double sum = 0;
  for (int index = 0; index < models; ++index) {
    Agent agent(domain.model(1, index), "qmdp");
    for (int episode = index * episodes_each; episode < (index + 1) * episodes_each; ++episode) {
      sum += agent.start("1sims", episode, 100).play().discounted_return;
    }
  }
  return sum / (models * episodes_each);
}

// Sunberg and Kochenderfer (2018) give -10.5 ± 0.2. The tolerance is three standard errors.
TEST(PublishedQmdp, LaserTag) {
  EXPECT_NEAR(qmdp_return("lasertag:variant=lt-j", 6, 30), -10.5, 1.6);
}

// A separate implementation with an exact belief gives -2.1 ± 0.5 or 0.0 ± 0.5, by how the first
// move's tie is broken. Localising policies earn about 60, and never stopping earns -20.
TEST(PublishedQmdp, LightDark) {
  EXPECT_NEAR(qmdp_return("lightdark:variant=ld-int", 1, 1000), -1, 4.5);
}

}  // namespace
}  // namespace fogbench
