#include "fogbench/bench/study/machine.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <fstream>
#include <map>
#include <tuple>

#include "fogbench/bench/study/files.hpp"
#include "fogbench/kernels/numbers.hpp"

namespace fogbench {
namespace {

namespace fs = std::filesystem;

// The number that is a file's word at `position`, if there is such a file and number.
std::optional<double> number_in_file(const fs::path& file, int position = 0) {
  std::ifstream stream(file);
  std::string word;
  for (int index = 0; index <= position; ++index) stream >> word;
  return stream ? parse_number(word) : std::nullopt;
}

// Fills in the model and the id, from the first CPU in proc/cpuinfo.
void read_cpu_kind(const fs::path& root, Machine& machine) {
  std::ifstream stream(root / "proc/cpuinfo");
  std::map<std::string, std::string> field;
  for (std::string line; std::getline(stream, line);) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos) continue;
    field.emplace(boost::trim_copy(line.substr(0, colon)), line.substr(colon + 2));
  }
  const bool is_arm = field.contains("CPU part");
  field.emplace("model name", is_arm ? "Arm part " + field["CPU part"] : "unknown");
  machine.cpu_model = field["model name"];
  machine.cpu_id =
      is_arm ? fmt::format("{} {}", field["CPU implementer"], field["CPU part"])
             : fmt::format("{} {}/{}", field["vendor_id"], field["cpu family"], field["model"]);
}

Cpu read_cpu(const fs::path& root, int id) {
  const fs::path folder = root / fmt::format("sys/devices/system/cpu/cpu{}", id);
  Cpu cpu{.id = id,
          .package =
              static_cast<int>(number_in_file(folder / "topology/physical_package_id").value_or(0)),
          .core = static_cast<int>(number_in_file(folder / "topology/core_id").value_or(id))};
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with("node")) continue;
    cpu.node = static_cast<int>(parse_number(name.substr(4)).value_or(0));
  }
  return cpu;
}

// One control group's limit, in the files of version 2 or of version 1.
std::optional<double> group_quota(const fs::path& group) {
  auto time = number_in_file(group / "cpu.max");
  auto period = number_in_file(group / "cpu.max", 1);
  if (!period) {
    time = number_in_file(group / "cpu.cfs_quota_us");
    period = number_in_file(group / "cpu.cfs_period_us");
  }
  if (!time || !period || *time <= 0 || *period <= 0) return std::nullopt;
  return *time / *period;
}

// The tightest limit on the process's groups and on those above them.
std::optional<double> read_quota(const fs::path& root) {
  std::optional<double> tightest;
  std::ifstream stream(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(stream, id, ':') && std::getline(stream, controllers, ':') &&
         std::getline(stream, path)) {
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      const auto quota = group_quota(root / "sys/fs/cgroup" / controllers / group);
      if (quota && (!tightest || *quota < *tightest)) tightest = quota;
      if (group.empty()) break;
    }
  }
  return tightest;
}

}  // namespace

Machine Machine::here() {
  std::array<cpu_set_t, 8> mask{};  // Room for the 8,192 CPUs that Linux allows.
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) throw_errno("cannot read the CPU mask");
  std::vector<int> allowed;
  for (int id = 0; id < static_cast<int>(8 * sizeof mask); ++id) {
    if (CPU_ISSET_S(id, sizeof mask, mask.data())) allowed.push_back(id);
  }
  return read("/", allowed);
}

Machine Machine::read(const fs::path& root, const std::vector<int>& allowed_cpus) {
  Machine machine{.cpu_model = {}, .cpus = {}, .cpu_quota = read_quota(root)};
  read_cpu_kind(root, machine);
  std::map<std::tuple<int, int, int>, int> seen_on_core;
  for (const int id : allowed_cpus) {
    Cpu cpu = read_cpu(root, id);
    cpu.sibling = seen_on_core[{cpu.package, cpu.node, cpu.core}]++;
    machine.cpus.push_back(cpu);
  }
  std::ranges::sort(machine.cpus, {},
                    [](const Cpu& cpu) { return std::tuple(cpu.sibling, cpu.node, cpu.id); });
  return machine;
}

int Machine::usable_cpus() const {
  const auto count = static_cast<int>(cpus.size());
  return std::clamp(static_cast<int>(cpu_quota.value_or(count)), 1, count);
}

int Machine::usable_cores() const {
  return std::min(usable_cpus(), static_cast<int>(std::ranges::count(cpus, 0, &Cpu::sibling)));
}

}  // namespace fogbench
