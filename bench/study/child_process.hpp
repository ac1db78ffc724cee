#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "fogbench/bench/study/files.hpp"

namespace fogbench {

// A forked copy of this process that answers requests, so that a crash costs only the request.
// Threads do not survive a fork: the parent must never have made a Team, and so no solver, belief
// or model either. The child dies with this object, and with its parent.
class ChildProcess {
 public:
  // The child calls it to show that it is still getting on.
  using Pulse = std::function<void()>;
  // Runs in the child, and keeps its state from one request to the next.
  using Handler = std::function<std::string(const std::string& request, const Pulse& pulse)>;

  // kKilled is by SIGKILL, which comes from outside; kCrashed is any other end.
  enum class Kind : std::uint8_t { kAnswer, kPulse, kUsageError, kError, kCrashed, kKilled };
  struct Message {
    Kind kind;
    std::string text;
  };

  explicit ChildProcess(const Handler& handler);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  void send(std::string_view request) const;
  // Waits for the next message. poll(2) on socket() tells when there is one.
  Message receive();
  [[nodiscard]] int socket() const { return socket_.number(); }

  // Sends and waits for the answer. Throws what the handler threw, or how the child died,
  // or that it was silent for longer than a timeout above 0.
  std::string ask(std::string_view request, int timeout_seconds = 0);

 private:
  int reap();

  pid_t id_ = -1;
  Descriptor socket_;
};

}  // namespace fogbench
