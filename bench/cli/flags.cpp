#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/kernels/team.hpp"
#include "fogbench/solvers/episode.hpp"

namespace fogbench {

Flag& Flags::add(std::string name, std::string value_name, std::string help,
                 std::function<void(const std::string&)> read) {
  flags_.push_back({std::move(name), std::move(value_name), std::move(help), std::move(read)});
  return flags_.back();
}

void Flags::argument(std::string name, std::string& target, std::string help) {
  text(std::move(name), "TEXT", target, std::move(help)).required();
}

Flag& Flags::text(std::string name, std::string value_name, std::string& target, std::string help) {
  if (!target.empty()) help += " (default " + target + ")";
  return add(std::move(name), std::move(value_name), std::move(help),
             [&target](const std::string& value) { target = value; });
}

Flag& Flags::texts(std::string name, std::string value_name, std::vector<std::string>& target,
                   std::string help) {
  return add(std::move(name), std::move(value_name), std::move(help),
             [&target](const std::string& value) { target.push_back(value); })
      .repeatable();
}

void Flags::list(std::string name, std::string help,
                 std::function<void(std::vector<std::string>)> read) {
  add(std::move(name), "A,B,...", std::move(help),
      [read = std::move(read)](const std::string& value) {
        std::vector<std::string> words;
        boost::split(words, value, [](char letter) { return letter == ','; });
        for (std::string& word : words) boost::trim(word);
        read(std::move(words));
      });
}

void Flags::toggle(std::string name, bool& target, std::string help) {
  add(std::move(name), "", std::move(help), [&target](const std::string&) { target = true; });
}

void Flags::domain(std::string& target) {
  argument("DOMAIN", target, "A domain, as name or name:key=value,...; see 'fogbench list'");
}

void Flags::solver(std::string& target) {
  argument("SOLVER", target, "A solver, as name or name:key=value,...; see 'fogbench list'");
}

Flag& Flags::budget(std::optional<Budget>& target, std::string help) {
  return add("--budget", "B", std::move(help),
             [&target](const std::string& value) { target = Budget::parse(value); });
}

void Flags::belief(std::string& target) {
  text("--belief", "BELIEF", target, "The agent's belief, such as particles:count=4096");
}

void Flags::horizon(int& target) {
  integer("--horizon", target, 1, kMaxHorizon, "Most steps in an episode (default: the domain's)");
}

void Flags::jobs(int& target) {
  integer("--jobs", target, 1, kMaxJobs, "Episodes at once (default: as many as fit the cores)");
}

void Flags::seed(std::uint64_t& target) {
  integer("--seed", target, 0, kMaxSeed, "The root of all random numbers");
}

void Flags::threads(int& target) {
  integer("--threads", target, 1, kMaxThreads, "Threads that share one decision or update");
}

}  // namespace fogbench
