#include "fogbench/bench/study/ranks.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "fogbench/bench/study/processes.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

bool has_other_ranks() {
  const char* count = std::getenv("OMPI_COMM_WORLD_SIZE");
  return count != nullptr && std::string_view(count) != "1";
}

[[noreturn]] void throw_relay_ended() {
  throw std::runtime_error(
      "fogbench-mpi ended too soon. The rows so far are kept, and the same command resumes");
}

}  // namespace

Ranks::Ranks(bool join) {
  if (!join || !has_other_ranks()) return;
  const std::string program = program_beside_us("fogbench-mpi");
  if (access(program.c_str(), X_OK) != 0) {
    throw UsageError(
        fmt::format("this fogbench was built without MPI, as there is no {}; install Open MPI and "
                    "build again, or divide the study with --shard",
                    program));
  }
  Forked child = fork_with_socket();
  if (child.id == 0) {
    dup2(child.socket.number(), STDIN_FILENO);
    execl(program.c_str(), program.c_str(), nullptr);
    _exit(1);
  }
  relay_ = child.id;
  socket_ = std::move(child.socket);
  const Message greeting = receive();
  own_ = greeting.from;
  count_ = std::stoi(greeting.text);
}

Ranks::~Ranks() {
  if (relay_ < 0) return;
  kill(relay_, SIGKILL);
  wait_for(relay_);
}

void Ranks::send(int to, std::string_view text) const {
  if (!send_all(socket_.number(), fmt::format("{} {}\n", to, text))) throw_relay_ended();
}

std::optional<Ranks::Message> Ranks::receive(int milliseconds) {
  std::size_t end = received_.find('\n', taken_);
  while (end == std::string::npos) {
    pollfd socket{socket_.number(), POLLIN, 0};
    if (poll(&socket, 1, milliseconds) <= 0) return std::nullopt;
    std::array<char, 65536> block{};
    const ssize_t count = recv(socket.fd, block.data(), block.size(), 0);
    if (count <= 0) throw_relay_ended();
    received_.erase(0, std::exchange(taken_, 0));
    received_.append(block.data(), count);
    end = received_.find('\n', received_.size() - count);
  }
  const std::size_t start = std::exchange(taken_, end + 1);
  const std::size_t space = received_.find(' ', start);
  return Message{std::stoi(received_.substr(start, space - start)),
                 received_.substr(space + 1, end - space - 1)};
}

Ranks::Message Ranks::receive() {
  while (true) {
    if (std::optional<Message> message = receive(-1)) return std::move(*message);
  }
}

void Ranks::finish() {
  if (relay_ < 0) return;
  shutdown(socket_.number(), SHUT_WR);
  if (wait_for(std::exchange(relay_, -1)) != 0) throw_relay_ended();
}

}  // namespace fogbench
