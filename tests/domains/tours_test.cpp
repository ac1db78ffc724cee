#include "fogbench/domains/rocksample/tours.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "fogbench/domains/domain.hpp"

namespace fogbench::rocksample {
namespace {

constexpr int kFirstMember = 5;

// The best of every order in which these rocks could be sampled.
double best_tour(const Field& field, Point<> rover, const Layout& good) {
  double best = 10 * std::pow(field.discount, field.size - 1 - rover.x);
  for (const Point<> rock : good) {
    Layout rest = good;
    std::erase(rest, rock);
    best = std::max(best, std::pow(field.discount, manhattan(rover, rock)) *
                              (10 + (field.discount * best_tour(field, rock, rest))));
  }
  return best;
}

Field field_with(int size, int rocks) {
  Field field{.size = size, .rocks = {}};
  // A stride that shares no factor with these sizes visits distinct cells.
  for (int cell = 3; std::ssize(field.rocks) < rocks; cell = (cell + 173) % (size * size)) {
    field.rocks.push_back({cell % size, cell / size});
  }
  return field;
}

TEST(Tours, MeanAtTheStartIsTheMdpValue) {
  for (const auto& [size, rocks, mean] :
       {std::tuple(7, 8, 28.505), std::tuple(11, 11, 31.758), std::tuple(15, 15, 32.088)}) {
    const auto model = Domain("rocksample:size=" + std::to_string(size)).model();
    const std::size_t sets = 1U << rocks;
    Buffer states(model->info().state_width, sets);
    model->initial(states.view(), sets, {});
    Cell* const good = states.view().column(model->info().visible_width);
    for (Cell set = 0; set < sets; ++set) good[set] = set << kFirstMember;
    const double sum = model->set_value(model->bound("mdp"), states.view(), nullptr, sets);
    EXPECT_NEAR(sum / sets, mean, 1e-3) << size;
  }
}

TEST(Tours, RelaxationsNeverFallBelowTheBestTour) {
  for (const auto& [size, rocks] : {std::pair(20, 20), std::pair(70, 40)}) {
    const Field field = field_with(size, rocks);
    const Tours tours(field, kFirstMember);
    StreamEngine random(Stream{3});
    for (int trial = 0; trial < 100; ++trial) {
      const Point<> rover{static_cast<int>(random() % size), static_cast<int>(random() % size)};
      auto set = Bits<Scalar, 2>::none();
      Layout good;
      for (int rock = trial % 7; rock < rocks; rock += 1 + (rocks / 6) + (trial % 3)) {
        set = set | Bits<Scalar, 2>::only(kFirstMember + rock);
        good.push_back(field.rocks[rock]);
      }
      const double exact = best_tour(field, rover, good);
      EXPECT_GE(tours.value(rover, set), exact - 1e-4);
      EXPECT_LT(tours.value(rover, set), (4 * exact) + 1);
    }
  }
}

}  // namespace
}  // namespace fogbench::rocksample
