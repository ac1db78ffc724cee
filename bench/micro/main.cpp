// fogbench-micro: Google Benchmark's main, over every registered family.

#include <exception>

#include "fogbench/bench/micro/micro.hpp"
#include "fogbench/bench/study/machine.hpp"
#include "fogbench/bench/study/provenance.hpp"

namespace fogbench {

benchmark::internal::Benchmark* add_benchmark(const std::string& name,
                                              std::function<void(benchmark::State&)> body) {
  const auto guarded = [body = std::move(body)](benchmark::State& state) {
    try {
      body(state);
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
    }
  };
  return benchmark::RegisterBenchmark(name.c_str(), guarded)->UseRealTime();
}

void count_work(benchmark::State& state, std::size_t items, std::size_t bytes_per_item) {
  const std::int64_t total = state.iterations() * static_cast<std::int64_t>(items);
  state.SetItemsProcessed(total);
  state.SetBytesProcessed(total * static_cast<std::int64_t>(bytes_per_item));
}

std::vector<int> thread_counts() {
  const int most = Machine::here().usable_cpus();
  std::vector<int> counts;
  for (int count = 1; count < most; count *= 2) counts.push_back(count);
  counts.push_back(most);
  return counts;
}

}  // namespace fogbench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("fogbench", fogbench::version_text());
  for (const auto* family : fogbench::Registry<fogbench::MicroEntry>::entries()) family->add();
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return matched > 0 ? 0 : 2;
}
