// What every registered domain must do, at its defaults and as each of its examples.

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "fogbench/domains/domain.hpp"
#include "names.hpp"

namespace fogbench {
namespace {

// Lanes that each play an episode of their own, and all that a step produces.
struct Crowd {
  Crowd(const Model& played, std::size_t lanes)
      : model(&played),
        count(lanes),
        states(played.info().state_width, lanes),
        histories(played.info().history_width, lanes),
        actions(played.info().actions.width, lanes),
        observations(played.info().observations.width, lanes),
        rewards(played.info().objectives, lanes),
        ended(lanes),
        likelihoods(lanes) {
    played.initial(states.view(), lanes, {Stream(0)});
  }

  void act(PolicyId policy, Cell first, std::size_t size, Stream stream) {
    model->act(policy, model->known(states.view().from(first), histories.view().from(first)),
               actions.view().from(first), size, {stream.child(0), first});
  }

  void step(Cell first, std::size_t size, Stream stream) {
    const Columns moving = states.view().from(first);
    const Columns taken = actions.view().from(first);
    const Columns seen = observations.view().from(first);
    model->step({moving, taken, moving, seen, rewards.view().from(first), &ended[first]}, size,
                {stream.child(1), first});
    model->remember(histories.view().from(first), model->known(moving, {}).visible, taken, seen,
                    size);
    if (model->info().has_likelihood) {
      model->log_likelihood(moving, taken, seen, &likelihoods[first], size);
    }
  }

  void restart_ended(Stream stream) {
    for (Cell lane = 0; lane < count; ++lane) {
      if (ended[lane] == 0) continue;
      model->initial(states.view().from(lane), 1, {stream.child(2), lane});
      copy_lanes(repeated(Row(model->info().history_width)), histories.view().from(lane), 1);
    }
  }

  const Model* model;
  std::size_t count;
  Buffer states;
  Buffer histories;
  Buffer actions;
  Buffer observations;
  RealBuffer rewards;
  Row ended;
  std::vector<float> likelihoods;
};

bool close(float a, float b, float tolerance = 1e-3F) {
  return a == b || std::abs(a - b) <= tolerance * std::max({1.0F, std::abs(a), std::abs(b)});
}

class EveryDomain : public testing::TestWithParam<std::string> {
 protected:
  // Cells must be the same, except that floats may differ by rounding.
  [[nodiscard]] testing::AssertionResult agree(const Buffer& one, const Buffer& other,
                                               std::size_t count) const {
    for (std::size_t column = 0; column < one.view().width; ++column) {
      for (std::size_t lane = 0; lane < count; ++lane) {
        const Cell a = one.view().at(column, lane);
        const Cell b = other.view().at(column, lane);
        const auto x = std::bit_cast<float>(a);
        const bool may_be_real =
            GetParam().find("bin") != std::string::npos || !info.observations.discrete();
        if (a != b && !(may_be_real && std::isnormal(x) && close(x, std::bit_cast<float>(b)))) {
          return testing::AssertionFailure() << "column " << column << ", lane " << lane;
        }
      }
    }
    return testing::AssertionSuccess();
  }

  const std::shared_ptr<const Model> model = Domain(GetParam()).model();
  const ModelInfo& info = model->info();
};

INSTANTIATE_TEST_SUITE_P(Registry, EveryDomain,
                         testing::ValuesIn(Registry<DomainEntry>::examples()), test_name);

TEST_P(EveryDomain, LanesEqualTheScalarRulesAtAnyWidth) {
  for (const std::size_t count : {2, 15, 37}) {
    Crowd lanes(*model, count);
    Crowd alone(*model, count);
    for (Cell lane = 0; lane < count; ++lane) {
      model->initial(alone.states.view().from(lane), 1, {Stream(0), lane});
    }
    ASSERT_TRUE(agree(lanes.states, alone.states, count));
    for (std::uint64_t time = 1; time <= 30; ++time) {
      const PolicyId policy = time % info.policies.size();
      alone = lanes;
      lanes.act(policy, 0, count, Stream(time));
      for (Cell lane = 0; lane < count; ++lane) alone.act(policy, lane, 1, Stream(time));
      ASSERT_TRUE(agree(lanes.actions, alone.actions, count));

      Buffer unobserved(info.state_width, count);
      model->step({alone.states.view(),
                   lanes.actions.view(),
                   unobserved.view(),
                   {},
                   alone.rewards.view(),
                   alone.ended.data()},
                  count, {Stream(time).child(1)});
      lanes.step(0, count, Stream(time));
      for (Cell lane = 0; lane < count; ++lane) alone.step(lane, 1, Stream(time));
      ASSERT_TRUE(agree(lanes.states, alone.states, count));
      ASSERT_TRUE(agree(lanes.states, unobserved, count));
      ASSERT_TRUE(agree(lanes.histories, alone.histories, count));
      ASSERT_TRUE(agree(lanes.observations, alone.observations, count));
      ASSERT_EQ(lanes.ended, alone.ended);
      for (std::size_t lane = 0; lane < count; ++lane) {
        ASSERT_PRED3(close, lanes.rewards.view().at(0, lane), alone.rewards.view().at(0, lane),
                     1e-3F);
        ASSERT_PRED3(close, lanes.likelihoods[lane], alone.likelihoods[lane], 2e-2F);
      }
      lanes.restart_ended(Stream(time));
    }
  }
}

TEST_P(EveryDomain, FusedRolloutsEqualTheGenericLoop) {
  for (const std::size_t count : {1, 9, 85}) {
    const Crowd crowd(*model, count);
    Row limits(count);
    for (Cell lane = 0; lane < count; ++lane) limits[lane] = (lane + 20) % 31;
    for (PolicyId policy = 0; policy < info.policies.size(); ++policy) {
      RealBuffer fused(info.objectives, count);
      RealBuffer generic(info.objectives, count);
      const auto batch = [&](RealBuffer& returns) {
        return RolloutBatch{crowd.states.view(), crowd.histories.view(), limits.data(),
                            returns.view()};
      };
      EXPECT_EQ(model->rollout(policy, batch(fused), count, {Stream(1)}),
                model->Model::rollout(policy, batch(generic), count, {Stream(1)}));
      for (std::size_t lane = 0; lane < count; ++lane) {
        ASSERT_PRED3(close, fused.view().at(0, lane), generic.view().at(0, lane), 1e-3F);
      }
    }
  }
}

TEST_P(EveryDomain, PlaysWithinWhatItDeclares) {
  constexpr std::size_t kCount = 64;
  Crowd crowd(*model, kCount);
  Buffer legal(info.actions.set_width(), kCount);
  for (std::uint64_t time = 1; time <= 60; ++time) {
    crowd.act(time % info.policies.size(), 0, kCount, Stream(time));
    if (info.actions.discrete()) {
      model->action_sets(kLegalPolicy, model->known(crowd.states.view(), crowd.histories.view()),
                         legal.view(), kCount);
    }
    crowd.step(0, kCount, Stream(time));
    for (std::size_t lane = 0; lane < kCount; ++lane) {
      const Cell action = crowd.actions.view().at(0, lane);
      const float reward = crowd.rewards.view().at(0, lane);
      ASSERT_TRUE(!info.actions.discrete() ||
                  (action < info.actions.count &&
                   ((legal.view().at(action / 32, lane) >> (action % 32)) & 1U) != 0));
      ASSERT_TRUE(!info.observations.discrete() ||
                  crowd.observations.view().at(0, lane) < info.observations.count);
      ASSERT_TRUE(std::isfinite(reward));
      ASSERT_TRUE(!info.rewards || (reward >= static_cast<float>(info.rewards->lowest) &&
                                    reward <= static_cast<float>(info.rewards->highest)));
      ASSERT_TRUE(crowd.ended[lane] != 0 || std::isfinite(crowd.likelihoods[lane]));
    }
    crowd.restart_ended(Stream(time));
  }
}

// Shown an observation and two states, one of which made it, Bayes's rule gives the maker a
// probability q. If the likelihood is the true one, q averages the same as q² + (1 - q)².
// A discrete observation must also come as often as its likelihood says.
TEST_P(EveryDomain, SampledObservationsFitTheLikelihood) {
  if (!info.has_likelihood) GTEST_SKIP() << "the domain has no likelihood";
  constexpr std::size_t kCount = 3000;
  Crowd crowd(*model, kCount);
  std::vector<float> rival(kCount);
  for (std::uint64_t time = 1; time <= 12; ++time) {
    crowd.act(kLegalPolicy, 0, 1, Stream(time));
    copy_lanes(repeated(crowd.actions.view().row(0)), crowd.actions.view(), kCount);
    crowd.step(0, kCount, Stream(time));

    model->log_likelihood(crowd.states.view().from(1), crowd.actions.view(),
                          crowd.observations.view(), rival.data(), kCount - 1);
    double gap = 0;
    double squares = 0;
    for (std::size_t lane = 1; lane + 1 < kCount; ++lane) {
      if (crowd.ended[lane] != 0 || crowd.ended[lane + 1] != 0) continue;
      const double q = 1 / (1 + std::exp(double{rival[lane]} - crowd.likelihoods[lane]));
      const double term = q - (q * q) - ((1 - q) * (1 - q));
      gap += term;
      squares += term * term;
    }
    EXPECT_LE(std::abs(gap), (5 * std::sqrt(squares)) + 3) << "at step " << time;

    if (info.observations.discrete()) {
      const Row seen = crowd.observations.view().row(0);
      model->log_likelihood(crowd.states.view(), crowd.actions.view(), repeated(seen), rival.data(),
                            kCount);
      double expected = 0;
      double counted = 0;
      for (std::size_t lane = 1; lane < kCount; ++lane) {
        if (crowd.ended[lane] != 0) continue;
        expected += std::exp(rival[lane]);
        counted += crowd.observations.view().at(0, lane) == seen[0] ? 1 : 0;
      }
      EXPECT_NEAR(counted, expected, (4.5 * std::sqrt(expected)) + 3) << "at step " << time;
    }
    crowd.restart_ended(Stream(time));
  }
}

}  // namespace
}  // namespace fogbench
