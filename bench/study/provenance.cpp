#include "fogbench/bench/study/provenance.hpp"

#include <fmt/chrono.h>
#include <sys/utsname.h>

#include <ctime>
#include <nlohmann/json.hpp>

#include "fogbench/bench/study/plugins.hpp"
#include "fogbench/kernels/simd_target.hpp"

namespace fogbench {

std::string version_text() {
  return fmt::format("fogbench {} (commit {}, {}, {})", FOGBENCH_VERSION, commit(),
                     FOGBENCH_COMPILER, simd_target());
}

Json provenance(const Machine& machine) {
  utsname system{};
  uname(&system);
  Json cpus = Json::array();
  for (const Cpu& cpu : machine.cpus) {
    cpus.push_back(
        {{"id", cpu.id}, {"package", cpu.package}, {"core", cpu.core}, {"node", cpu.node}});
  }
  Json origin = {
      {"started", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
      {"build",
       {{"version", FOGBENCH_VERSION},
        {"commit", commit()},
        {"compiler", FOGBENCH_COMPILER},
        {"build_type", FOGBENCH_BUILD_TYPE},
        {"arch", FOGBENCH_ARCH},
        {"sanitizers", FOGBENCH_SANITIZE},
        {"simd_target", simd_target()}}},
      {"host",
       {{"name", system.nodename},
        {"system", fmt::format("{} {} {}", system.sysname, system.release, system.machine)},
        {"cpu_model", machine.cpu_model},
        {"cpu_id", machine.cpu_id},
        {"usable_cpus", machine.usable_cpus()},
        {"usable_cores", machine.usable_cores()},
        {"cpu_quota", machine.cpu_quota ? Json(*machine.cpu_quota) : Json()},
        {"cpus", cpus}}}};
  // A plug-in that was built again makes another build.
  for (const Plugin& plugin : loaded_plugins()) {
    origin["build"]["plugins"].push_back(plugin.checksum);
  }
  return origin;
}

}  // namespace fogbench
