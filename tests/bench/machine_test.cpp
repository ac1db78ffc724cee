#include "fogbench/bench/study/machine.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <numeric>

#include "fogbench/bench/scale/thread_counts.hpp"

namespace fogbench {
namespace {

namespace fs = std::filesystem;

// Two sockets of 32 cores with two hyperthreads each. As on many servers, neighbouring CPU numbers
// alternate between the sockets, and both sockets use the same core numbers.
class MachineTest : public testing::Test {
 protected:
  void SetUp() override {
    for (int id = 0; id < 128; ++id) {
      const std::string cpu = fmt::format("sys/devices/system/cpu/cpu{}/", id);
      write(cpu + "topology/physical_package_id", std::to_string(id % 2));
      write(cpu + "topology/core_id", std::to_string(id % 64 / 2));
      write(cpu + fmt::format("node{}/cpulist", id % 2), "");
    }
  }
  void TearDown() override { fs::remove_all(root_); }

  void write(const std::string& path, const std::string& text) const {
    fs::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text << '\n';
  }

  [[nodiscard]] Machine read(std::vector<int> allowed = {}) const {
    if (allowed.empty()) {
      allowed.resize(128);
      std::iota(allowed.begin(), allowed.end(), 0);
    }
    return Machine::read(root_, allowed);
  }

 private:
  fs::path root_ = fs::temp_directory_path() / fmt::format("fogbench-machine-{}", getpid());
};

TEST_F(MachineTest, FillsOneNodeThenTheNextThenHyperthreads) {
  const Machine machine = read();
  EXPECT_EQ(machine.usable_cpus(), 128);
  EXPECT_EQ(machine.usable_cores(), 64);
  EXPECT_EQ(machine.cpus[31].id, 62);
  EXPECT_EQ(machine.cpus[32].id, 1);
  EXPECT_EQ(machine.cpus[64].id, 64);
}

TEST_F(MachineTest, ASweepMeetsEveryBoundary) {
  EXPECT_EQ(
      boundaries(read()),
      (std::vector<Boundary>{{32, "NUMA node 1"}, {64, "hyperthreads"}, {128, "oversubscribed"}}));
  EXPECT_EQ(default_thread_counts(read()), (std::vector{1, 2, 4, 8, 16, 32, 64, 128}));
  // Three cores of one node and four of the other, two of them with both hyperthreads.
  EXPECT_EQ(default_thread_counts(read({0, 2, 4, 1, 3, 5, 7, 64, 65})),
            (std::vector{1, 2, 3, 4, 7, 8, 9}));
}

TEST_F(MachineTest, TellsApartCpusOfOneName) {
  write("proc/cpuinfo",
        "vendor_id\t: AuthenticAMD\ncpu family\t: 25\nmodel\t\t: 17\nmodel name\t: AMD EPYC");
  EXPECT_EQ(read().cpu_model, "AMD EPYC");
  EXPECT_EQ(read().cpu_id, "AuthenticAMD 25/17");
}

TEST_F(MachineTest, CountsOnlyTheCoresInTheMask) {
  const Machine machine = read({0, 64, 66});
  EXPECT_EQ(machine.usable_cpus(), 3);
  EXPECT_EQ(machine.usable_cores(), 2);
}

TEST_F(MachineTest, ObeysTheTightestGroupAboveIt) {
  write("proc/self/cgroup", "0::/jobs/mine");
  write("sys/fs/cgroup/jobs/mine/cpu.max", "max 100000");
  write("sys/fs/cgroup/jobs/cpu.max", "450000 100000");
  write("sys/fs/cgroup/cpu.max", "1600000 100000");
  EXPECT_EQ(read().usable_cores(), 4);
}

TEST_F(MachineTest, ObeysAVersionOneContainer) {
  write("proc/self/cgroup", "5:memory:/docker/abc\n4:cpu,cpuacct:/docker/abc");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
  EXPECT_EQ(read().usable_cpus(), 128);
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000");
  EXPECT_EQ(read().usable_cpus(), 1);
}

}  // namespace
}  // namespace fogbench
