#pragma once

// A family of microbenchmarks is one file in this folder, which registers itself:
//   const Registered<MicroEntry> kRandom({{.name = "random", .summary = "..."},
//   add_random_family});
// Names read family/variant/KIND/key:value, where KIND is `lanes` for fogbench's kernel and `plain`
// for the ordinary loop that it is measured against.

#include <benchmark/benchmark.h>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "fogbench/domains/registry.hpp"

namespace fogbench {

struct MicroEntry {
  static constexpr std::string_view kKind = "microbenchmark";

  Description about;
  // Called from main, when every domain and solver has registered.
  std::function<void()> add;
};

// Timed by the wall clock, so that a kernel's own threads count.
benchmark::internal::Benchmark* add_benchmark(const std::string& name,
                                              std::function<void(benchmark::State&)> body);

// Reports the work of one iteration as items and bytes a second.
void count_work(benchmark::State& state, std::size_t items, std::size_t bytes_per_item);

// 1, 2, 4, ... and all the CPUs that the process may use.
std::vector<int> thread_counts();

}  // namespace fogbench
