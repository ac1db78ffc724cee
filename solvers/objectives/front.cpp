#include "fogbench/solvers/objectives/front.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <limits>

namespace fogbench::objectives {
namespace {

// A search's fronts fit, so that it allocates nothing.
template <class T>
using Few = boost::container::small_vector<T, 256>;

// Sweeps down the last objective: each slice holds the volume of the points above it.
// NOLINTNEXTLINE(misc-no-recursion): one level for each objective.
double volume_of(std::span<const Value* const> given, const Value& reference,
                 std::size_t objectives) {
  Few<const Value*> points(given.begin(), given.end());
  const std::size_t last = objectives - 1;
  std::ranges::sort(points, std::greater(), [&](const Value* point) { return (*point)[last]; });
  double volume = 0;
  double widest = reference[0];
  for (auto point = points.begin(); point != points.end(); ++point) {
    const Value& lower = point + 1 == points.end() ? reference : **(point + 1);
    const double thickness = (**point)[last] - lower[last];
    widest = std::max(widest, (**point)[0]);
    if (thickness == 0) continue;
    volume += thickness * (last == 1 ? widest - reference[0]
                                     : volume_of({points.data(), &*point + 1}, reference, last));
  }
  return volume;
}

// Walks the upper envelope from the weight (0, 1) to (1, 0), corner by corner.
double area_under_envelope(std::span<const Value> front) {
  const auto slope = [](const Value& value) { return value[0] - value[1]; };
  const Value* best = &*std::ranges::max_element(front, {}, [](const Value& v) { return v[1]; });
  double area = 0;
  for (double from = 0; from < 1;) {
    double to = 1;
    const Value* next = best;
    for (const Value& rival : front) {
      if (slope(rival) <= slope(*best)) continue;
      const double corner = ((*best)[1] - rival[1]) / (slope(rival) - slope(*best));
      if (corner < to) std::tie(to, next) = std::pair(std::max(corner, from), &rival);
    }
    area += (to - from) * ((*best)[1] + (slope(*best) * (from + to) / 2));
    from = to;
    best = next;
  }
  return area;
}

}  // namespace

double best_utility(std::span<const Value> front, const Value& weights) {
  double best = std::numeric_limits<double>::lowest();
  for (const Value& value : front) best = std::max(best, utility(weights, value));
  return best;
}

void keep_undominated(Front& front, std::size_t objectives) {
  std::ranges::sort(front, std::greater());
  auto end = front.begin();
  for (const Value& value : front) {
    // With two objectives, the vector kept last has the highest second one.
    const auto rivals = objectives == 2 && end != front.begin() ? end - 1 : front.begin();
    if (std::none_of(rivals, end, [&](const Value& kept) { return covers(kept, value); })) {
      *end++ = value;
    }
  }
  front.erase(end, front.end());
}

void thin_out(Front& front, std::size_t most, const Value& reference, std::size_t objectives) {
  const std::size_t count = front.size();
  if (count <= most) return;
  // For each objective, a list of the vectors in its order. The index `count` is both its ends.
  struct Links {
    std::size_t lower = 0;
    std::size_t higher = 0;
  };
  Few<Links> links((count + 1) * objectives);
  const auto link = [&](std::size_t index, std::size_t part) -> Links& {
    return links[(index * objectives) + part];
  };
  const auto join = [&](std::size_t lower, std::size_t higher, std::size_t part) {
    link(lower, part).higher = higher;
    link(higher, part).lower = lower;
  };
  Few<std::size_t> order(count);
  for (std::size_t part = 0; part < objectives; ++part) {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t index) { return front[index][part]; });
    for (std::size_t rank = 0; rank <= count; ++rank) {
      join(rank > 0 ? order[rank - 1] : count, rank < count ? order[rank] : count, part);
    }
  }

  constexpr double kDropped = std::numeric_limits<double>::infinity();
  Few<double> boxes(count);
  const auto measure = [&](std::size_t index) {
    boxes[index] = 1;
    for (std::size_t part = 0; part < objectives; ++part) {
      const std::size_t lower = link(index, part).lower;
      const double floor =
          std::max((lower < count ? front[lower] : reference)[part], reference[part]);
      boxes[index] *= std::max(front[index][part] - floor, 0.0);
    }
  };
  for (std::size_t index = 0; index < count; ++index) measure(index);
  for (std::size_t left = count; left > most; --left) {
    const auto smallest = static_cast<std::size_t>(std::ranges::min_element(boxes) - boxes.begin());
    boxes[smallest] = kDropped;
    for (std::size_t part = 0; part < objectives; ++part) {
      const auto [lower, higher] = link(smallest, part);
      join(lower, higher, part);
      if (higher < count) measure(higher);
    }
  }
  std::size_t kept = 0;
  for (std::size_t index = 0; index < count; ++index) {
    if (boxes[index] != kDropped) front[kept++] = front[index];
  }
  front.resize(kept);
}

double hypervolume(std::span<const Value> front, const Value& reference, std::size_t objectives) {
  Few<const Value*> points;
  for (const Value& value : front) {
    if (covers(value, reference)) points.push_back(&value);
  }
  return volume_of({points.data(), points.size()}, reference, objectives);
}

double expected_utility(std::span<const Value> front, std::size_t objectives) {
  if (objectives == 2) return area_under_envelope(front);
  // The gaps between sorted uniform numbers are uniform weights. Multiples of square roots of
  // primes spread those numbers more evenly than chance would.
  constexpr Value kPrimes = {2, 3, 5, 7, 11, 13, 17, 19};
  constexpr int kWeights = 1 << 18;
  double sum = 0;
  for (int index = 1; index <= kWeights; ++index) {
    Value weights{};
    for (std::size_t part = 0; part + 1 < objectives; ++part) {
      const double multiple = index * std::sqrt(kPrimes[part]);
      weights[part] = multiple - std::floor(multiple);
    }
    weights[objectives - 1] = 1;
    const std::span cuts = std::span(weights).first(objectives);
    std::ranges::make_heap(cuts);
    std::ranges::sort_heap(cuts);
    std::adjacent_difference(cuts.begin(), cuts.end(), cuts.begin());
    sum += best_utility(front, weights);
  }
  return sum / kWeights;
}

}  // namespace fogbench::objectives
