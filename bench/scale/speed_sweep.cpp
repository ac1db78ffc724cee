#include "fogbench/bench/scale/speed_sweep.hpp"

#include <fmt/format.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "fogbench/bench/scale/scalability_law.hpp"
#include "fogbench/bench/study/child_process.hpp"
#include "fogbench/bench/study/progress.hpp"
#include "fogbench/bench/study/statistics.hpp"
#include "fogbench/kernels/team.hpp"

namespace fogbench {
namespace {

struct Point {
  int threads = 1;
  std::int64_t size = 0;
  std::vector<double> rates = {};  // One for each round.
  Timing total = {};
  std::string error = {};
};

struct Curve {
  const Workload* workload = nullptr;
  bool weak = false;
  std::vector<Point> points = {};
};

// A fresh process inherits no threads, pinning or warm memory from the point before.
Timing time_apart(const Workload& workload, const Point& point, const std::vector<int>& pinned) {
  static_assert(std::is_trivially_copyable_v<Timing>);
  ChildProcess child([&](const std::string& /*request*/, const ChildProcess::Pulse& /*pulse*/) {
    Team::pin_members(pinned);
    const Timing timing = workload.time(point.threads, point.size);
    return std::string(reinterpret_cast<const char*>(&timing), sizeof timing);
  });
  Timing timing;
  std::memcpy(&timing, child.ask("").data(), sizeof timing);
  return timing;
}

// A point that fails, as a large one may for want of memory, costs only itself.
void add_round(const Workload& workload, Point& point, const std::vector<int>& pinned) {
  if (!point.error.empty()) return;
  try {
    const Timing timing = time_apart(workload, point, pinned);
    point.rates.push_back(timing.work / timing.seconds);
    point.total.work += timing.work;
    point.total.effort += timing.effort;
    point.total.threads_used = std::max(point.total.threads_used, timing.threads_used);
  } catch (const std::runtime_error& error) {
    point.error = error.what();
    point.rates.clear();
  }
}

std::vector<Curve> curves_of(const SpeedSweep& sweep) {
  std::vector<Curve> curves;
  for (const bool weak : {false, true}) {
    for (const Workload& workload : sweep.workloads) {
      curves.push_back({&workload, weak});
      for (const int threads : sweep.thread_counts) {
        if (threads > 1 && workload.serial_only) break;
        curves.back().points.push_back(
            {threads, weak ? weak_size(workload.size, threads) : workload.size});
      }
    }
  }
  return curves;
}

// Whichever of the family is fastest on one thread.
const Curve& best_serial(const std::vector<Curve>& curves, const Curve& own) {
  return *std::ranges::max_element(curves, {}, [&](const Curve& other) {
    if (other.weak != own.weak || other.workload->family != own.workload->family) return -1.0;
    const std::vector<double>& rates = other.points.front().rates;
    return rates.empty() ? 0 : quantile(rates, 0.5);
  });
}

Estimate speedup_of(const Point& point, const Point& baseline) {
  std::vector<double> ratios(std::min(point.rates.size(), baseline.rates.size()));
  std::transform(point.rates.begin(), point.rates.begin() + std::ssize(ratios),
                 baseline.rates.begin(), ratios.begin(), std::divides());
  return estimate_median(ratios);
}

Json json_of(const Point& point, const Estimate& speedup) {
  Json json = {{"threads", point.threads},
               {"threads_used", point.total.threads_used},
               {"size", point.size},
               {"rate", quantile(point.rates, 0.5)},
               {"speedup", speedup.value},
               {"speedup_low", speedup.low},
               {"speedup_high", speedup.high},
               {"efficiency", speedup.value / point.threads},
               {"efficiency_low", speedup.low / point.threads},
               {"efficiency_high", speedup.high / point.threads}};
  const Effort& effort = point.total.effort;
  const double thousands = static_cast<double>(effort.simulations) / 1000;
  json["failed_swaps"] = static_cast<double>(effort.failed_swaps) / thousands;
  json["merges"] = static_cast<double>(effort.merges) / thousands;
  json["wasted_nodes"] = static_cast<double>(effort.wasted_nodes) / thousands;
  json["full_arena"] = effort.full_arenas > 0;
  json["error"] = point.error.empty() ? Json() : Json(point.error);
  return json;
}

Json json_of(const ScalabilityLaw& law) {
  return {{"name", law.is_amdahl ? "amdahl" : "universal"},
          {"one_thread", law.one_thread},
          {"contention", law.contention},
          {"coherence", law.coherence},
          {"peak_threads", law.peak_threads().value_or(kUnknown)}};
}

Json json_of(const Curve& curve, const Curve& baseline, int usable_cpus) {
  Json points = Json::array();
  std::vector<SpeedupAt> to_fit;
  for (const Point& point : curve.points) {
    const Estimate speedup = speedup_of(point, baseline.points.front());
    points.push_back(json_of(point, speedup));
    points.back()["oversubscribed"] = point.threads > usable_cpus;
    if (point.threads <= usable_cpus && speedup.value > 0) {
      to_fit.push_back({point.threads, speedup.value});
    }
  }
  const std::optional<ScalabilityLaw> law = fit_scalability_law(to_fit);
  for (Json& point : points) {
    const int threads = point["threads"];
    point["fitted"] = law && threads <= usable_cpus ? law->speedup(threads) : kUnknown;
  }
  return {{"family", curve.workload->family},
          {"name", curve.workload->name},
          {"scaling", curve.weak ? "weak" : "strong"},
          {"unit", curve.workload->unit},
          {"baseline", baseline.workload->name},
          {"law", law ? json_of(*law) : Json()},
          {"points", points}};
}

}  // namespace

std::int64_t weak_size(std::int64_t size, int threads) { return (size + 3) / 4 * threads; }

double SpeedSweep::estimate_seconds() const {
  double seconds = 0;
  for (const Curve& curve : curves_of(*this)) {
    const auto start = Clock::now();
    time_apart(*curve.workload, curve.points.front(), pinned_cpus);
    seconds += seconds_since(start) * static_cast<double>(curve.points.size());
  }
  return seconds * rounds;
}

Json SpeedSweep::measure() const {
  std::vector<Curve> curves = curves_of(*this);
  Progress progress;
  for (int round = 0; round < rounds; ++round) {
    double curves_done = 0;
    for (Curve& curve : curves) {
      for (Point& point : curve.points) {
        progress.show((round + (curves_done / static_cast<double>(curves.size()))) / rounds,
                      fmt::format("round {} of {}: {} {}, threads {}", round + 1, rounds,
                                  curve.workload->family, curve.workload->name, point.threads));
        add_round(*curve.workload, point, pinned_cpus);
      }
      ++curves_done;
    }
  }
  Json list = Json::array();
  for (const Curve& curve : curves) {
    list.push_back(json_of(curve, best_serial(curves, curve), usable_cpus));
  }
  return list;
}

}  // namespace fogbench
