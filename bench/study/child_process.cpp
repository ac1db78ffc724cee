#include "fogbench/bench/study/child_process.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>
#include <utility>

#include "fogbench/bench/study/processes.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/offline/policy_store.hpp"

namespace fogbench {
namespace {

using Kind = ChildProcess::Kind;
using Message = ChildProcess::Message;
using Header = std::array<std::uint64_t, 2>;  // The kind, and the length of the text.

// A peer that has gone is noticed by the next receive.
void send_message(int socket, Kind kind, std::string_view text) {
  const Header header = {static_cast<std::uint64_t>(kind), text.size()};
  std::string bytes(reinterpret_cast<const char*>(header.data()), sizeof header);
  bytes += text;
  send_all(socket, bytes);
}

bool receive_bytes(int socket, char* bytes, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = recv(socket, bytes + done, size - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += count;
  }
  return true;
}

std::optional<Message> receive_message(int socket) {
  Header header{};
  if (!receive_bytes(socket, reinterpret_cast<char*>(header.data()), sizeof header)) return {};
  Message message{static_cast<Kind>(header[0]), std::string(header[1], '\0')};
  if (!receive_bytes(socket, message.text.data(), message.text.size())) return {};
  return message;
}

Message answer(const ChildProcess::Handler& handler, const std::string& request, int socket) {
  try {
    return {Kind::kAnswer, handler(request, [socket] { send_message(socket, Kind::kPulse, ""); })};
  } catch (const UsageError& error) {
    return {Kind::kUsageError, error.what()};
  } catch (const std::bad_alloc&) {
    return {Kind::kError, "out of memory"};
  } catch (const std::exception& error) {
    return {Kind::kError, error.what()};
  } catch (...) {
    return {Kind::kError, "an exception that is not a std::exception"};
  }
}

[[noreturn]] void serve(const ChildProcess::Handler& handler, int socket) noexcept {
  // Ctrl-C and schedulers signal the whole group. A child that died of that first would be taken
  // for a failed episode, so it waits to go with its parent.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2})
    std::signal(signal, SIG_IGN);
  // What a solver prints must not end up inside the parent's JSON.
  dup2(STDERR_FILENO, STDOUT_FILENO);

  while (const std::optional<Message> request = receive_message(socket)) {
    const Message reply = answer(handler, request->text, socket);
    std::fflush(stdout);
    send_message(socket, reply.kind, reply.text);
  }
  _exit(0);
}

}  // namespace

ChildProcess::ChildProcess(const Handler& handler) {
  share_policies_with_children();
  Forked child = fork_with_socket();
  if (child.id == 0) serve(handler, child.socket.number());
  id_ = child.id;
  socket_ = std::move(child.socket);
}

ChildProcess::~ChildProcess() {
  if (id_ > 0) reap();
}

int ChildProcess::reap() {
  kill(id_, SIGKILL);
  return wait_for(std::exchange(id_, -1));
}

void ChildProcess::send(std::string_view request) const {
  send_message(socket(), Kind::kAnswer, request);
}

Message ChildProcess::receive() {
  if (std::optional<Message> message = receive_message(socket())) return std::move(*message);
  const int status = reap();
  if (WIFEXITED(status)) {
    return {Kind::kCrashed, fmt::format("the worker exited with status {}", WEXITSTATUS(status))};
  }
  if (WTERMSIG(status) == SIGKILL) {
    return {Kind::kKilled, "the worker was killed, perhaps for want of memory"};
  }
  return {Kind::kCrashed, fmt::format("the worker crashed: {}", strsignal(WTERMSIG(status)))};
}

std::string ChildProcess::ask(std::string_view request, int timeout_seconds) {
  send(request);
  Message message{Kind::kPulse, ""};
  while (message.kind == Kind::kPulse) {
    pollfd answer{socket(), POLLIN, 0};
    // A second at a time, so that a suspended process is not taken for a hung one.
    for (int waited = 1; timeout_seconds > 0 && poll(&answer, 1, 1000) <= 0; ++waited) {
      if (waited < timeout_seconds) continue;
      throw std::runtime_error(fmt::format("it gave no answer in {} s", timeout_seconds));
    }
    message = receive();
  }
  if (message.kind == Kind::kUsageError) throw UsageError(message.text);
  if (message.kind != Kind::kAnswer) throw std::runtime_error(message.text);
  return std::move(message.text);
}

}  // namespace fogbench
