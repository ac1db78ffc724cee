// A solver that goes wrong on request. Only fogbench-faulty has it.

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "fogbench/solvers/solver.hpp"

namespace fogbench {
namespace {

class FaultySolver final : public Solver {
 public:
  explicit FaultySolver(const Options& options)
      : fault_(options.get<std::string>("fault")), chance_(options.get<double>("chance")) {
    if (fault_ == "set-up") std::abort();
  }

  Decision decide(const Situation& /*situation*/, const Budget& /*budget*/,
                  Stream stream) override {
    if (stream.unit() >= chance_) return {.action = {0}};
    if (fault_ == "throw") throw std::runtime_error("thrown \033[31mon purpose");
    if (fault_ == "crash") std::abort();
    if (fault_ == "exit") _exit(0);
    if (fault_ == "killed") std::raise(SIGKILL);
    if (fault_ == "hang") pause();
    if (fault_ == "slow") usleep(100'000);
    if (fault_ == "print") std::puts("not JSON");
    return {.action = {fault_ == "illegal" ? Cell{99} : Cell{0}}};
  }

  [[nodiscard]] bool repeatable(const Budget& /*budget*/) const override { return true; }

 private:
  std::string fault_;
  double chance_;
};

const Registered<SolverEntry> kFaulty({
    .about = {.name = "faulty",
              .summary = "Takes the first action, unless it goes wrong",
              .options = {choice_option("fault", "throw",
                                        {"throw", "crash", "exit", "killed", "hang", "illegal",
                                         "slow", "print", "set-up"},
                                        "What goes wrong"),
                          real_option("chance", 0.3, 0, 1, "How often, per decision")}},
    .make = [](const Model& /*model*/, Options& options,
               int /*threads*/) { return std::make_unique<FaultySolver>(options); },
});

}  // namespace
}  // namespace fogbench
