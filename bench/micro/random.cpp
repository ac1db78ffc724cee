// Random streams, beside Boost.Random's Mersenne Twister.

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include "fogbench/bench/micro/micro.hpp"
#include "fogbench/kernels/draws.hpp"

namespace fogbench {
namespace {

constexpr std::size_t kCount = 4096;
using Wide = Simd<4>;

template <class T, class Draw, class Distribution>
void add_distribution(const std::string& name, Draw draw, Distribution distribution) {
  add_benchmark("random/" + name + "/lanes", [draw](benchmark::State& state) {
    AlignedVector<T> out(kCount);
    std::uint64_t round = 0;
    const auto fill = [&](const Noise& noise) __attribute__((flatten)) {
      for (std::size_t first = 0; first < kCount; first += Wide::kLanes) {
        store(draw(Draws<Wide>(noise, first)), &out[first]);
      }
    };
    while (state.KeepRunning()) {
      fill({Stream(++round)});
      benchmark::DoNotOptimize(out.data());
    }
    count_work(state, kCount, sizeof(T));
  });
  add_benchmark("random/" + name + "/plain", [distribution](benchmark::State& state) mutable {
    std::vector<T> out(kCount);
    boost::random::mt19937 engine;
    while (state.KeepRunning()) {
      for (T& value : out) value = distribution(engine);
      benchmark::DoNotOptimize(out.data());
    }
    count_work(state, kCount, sizeof(T));
  });
}

void add_random_family() {
  add_distribution<std::uint32_t>(
      "bits", [](Draws<Wide> draw) { return draw.bits(); }, [](auto& engine) { return engine(); });
  add_distribution<std::int32_t>(
      "choice", [](Draws<Wide> draw) { return draw.choice(29); },
      boost::random::uniform_int_distribution<std::int32_t>(0, 28));
  add_distribution<float>(
      "uniform", [](Draws<Wide> draw) { return draw.uniform(); },
      boost::random::uniform_01<float>());
  add_distribution<float>(
      "normal", [](Draws<Wide> draw) { return draw.normal(); },
      boost::random::normal_distribution<float>());
}

const Registered<MicroEntry> kRandom({{.name = "random", .summary = "Random streams"},
                                      add_random_family});

}  // namespace
}  // namespace fogbench
