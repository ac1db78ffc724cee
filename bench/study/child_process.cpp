#include "fogbench/bench/study/child_process.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>

#include "fogbench/kernels/error.hpp"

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
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = ::send(socket, &bytes[done], bytes.size() - done, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) done += count;
  }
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

[[noreturn]] void serve(const ChildProcess::Handler& handler, int socket, pid_t parent) noexcept {
  // Ctrl-C and schedulers signal the whole group. A child that died of that first would be taken
  // for a failed episode, so it waits to go with its parent.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) std::signal(signal, SIG_IGN);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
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
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("cannot connect to a worker process");
  }
  socket_ = Descriptor(ends[0]);
  const Descriptor childs_end(ends[1]);
  const pid_t parent = getpid();
  std::fflush(nullptr);
  id_ = fork();
  if (id_ < 0) throw_errno("cannot start a worker process");
  if (id_ == 0) serve(handler, childs_end.number(), parent);
}

ChildProcess::~ChildProcess() {
  if (id_ > 0) reap();
}

int ChildProcess::reap() {
  kill(id_, SIGKILL);
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
  id_ = -1;
  return status;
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

std::string ChildProcess::ask(std::string_view request) {
  send(request);
  Message message = receive();
  while (message.kind == Kind::kPulse) message = receive();
  if (message.kind == Kind::kUsageError) throw UsageError(message.text);
  if (message.kind != Kind::kAnswer) throw std::runtime_error(message.text);
  return std::move(message.text);
}

}  // namespace fogbench
