#include "fogbench/bench/speed/timing.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/algorithm/string/trim.hpp>
#include <csignal>
#include <nlohmann/json.hpp>

#include "fogbench/bench/study/plugins.hpp"
#include "fogbench/bench/study/processes.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench::speed {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void become(Words words, const fs::path& scratch, int timeout_seconds) noexcept {
  words.insert(words.begin(), fs::read_symlink("/proc/self/exe"));
  words.emplace_back("--json");
  for (const Plugin& plugin : loaded_plugins()) words.append_range(Words{"--plugin", plugin.path});
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  fs::current_path(scratch);
  dup2(Descriptor("output", O_WRONLY | O_CREAT | O_TRUNC).number(), STDOUT_FILENO);
  dup2(Descriptor("errors", O_WRONLY | O_CREAT | O_TRUNC).number(), STDERR_FILENO);
  alarm(timeout_seconds);
  execv(arguments.front(), arguments.data());
  _exit(1);
}

// What the command printed, with its wall time and its peak of memory.
Json run_command(const Words& words, const fs::path& scratch, int timeout_seconds) {
  const auto start = Clock::now();
  const Forked child = fork_with_socket();
  if (child.id == 0) become(words, scratch, timeout_seconds);
  int status = 0;
  rusage usage{};
  wait4(child.id, &status, 0, &usage);
  const double seconds = seconds_since(start);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
    throw std::runtime_error(fmt::format("over {} s", timeout_seconds));
  }
  if (status != 0) {
    const std::string errors = boost::trim_copy(read_file(scratch / "errors", 1 << 24));
    const std::string cause = errors.empty() ? "it crashed" : errors.substr(errors.rfind('\n') + 1);
    if (WIFEXITED(status) && WEXITSTATUS(status) == 2) throw UsageError(cause);
    throw std::runtime_error(cause);
  }
  Json printed = read_json(scratch / "output");
  printed["wall_seconds"] = seconds;
  printed["megabytes"] = static_cast<double>(usage.ru_maxrss) / 1024;
  return printed;
}

Json time_input(const Job& job, const Input& input, const fs::path& scratch, int timeout_seconds) {
  if (!input.before.empty()) run_command(input.before, scratch, timeout_seconds);
  const Json printed = run_command(input.command, scratch, timeout_seconds);
  const bool times_itself = job.family != "reader" && printed.contains("seconds");
  const double per_particle = printed.value("ns_per_particle", 0.0);
  return {{"size", input.label},
          {"command", input.command},
          {"wall_seconds", printed["wall_seconds"]},
          {"seconds", printed[times_itself ? "seconds" : "wall_seconds"]},
          {"megabytes", printed["megabytes"]},
          {"rate",
           per_particle > 0 ? 1e9 / per_particle : printed.value("model_steps_per_second", 0.0)}};
}

}  // namespace

Json time_job(const Job& job, const fs::path& scratch, int timeout_seconds) {
  Json timed = {{"family", job.family}, {"name", job.name}};
  try {
    timed["small"] = time_input(job, job.inputs[0], scratch, timeout_seconds);
    timed["large"] = time_input(job, job.inputs[1], scratch, timeout_seconds);
  } catch (const UsageError& error) {
    timed["refused"] = error.what();
    return timed;
  } catch (const std::runtime_error& error) {
    timed["error"] = error.what();
    return timed;
  }
  const auto large = [&](const char* key) { return timed["large"][key].get<double>(); };
  const auto growth = [&](const char* key) {
    return large(key) / timed["small"][key].get<double>() / job.factor;
  };
  timed["time_growth"] = growth("seconds");
  timed["memory_growth"] = growth("megabytes");
  const bool has_yardstick = job.plain_rate > 0 && large("rate") > 0;
  timed["against_plain"] = has_yardstick ? Json(large("rate") / job.plain_rate) : Json();
  return timed;
}

}  // namespace fogbench::speed
