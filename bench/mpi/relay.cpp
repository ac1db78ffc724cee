// fogbench-mpi carries lines of text between the fogbench processes that mpirun started. Each of
// them starts one, with a socket as its standard input; bench/study/ranks.hpp is the other end.
//
// It is a program of its own because fogbench forks its workers, which a process that has
// initialised MPI may not safely do. So fogbench also starts where MPI is not installed.
//
// Its first line is "RANK COUNT". Then a line "TO text" reaches that rank as "FROM text".
// MPI's waits spin, and would take a core from a planner on the clock, so it only ever polls.

#include <mpi.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <deque>
#include <string>

namespace {

constexpr int kSocket = STDIN_FILENO;
constexpr int kIdleMilliseconds = 20;
constexpr int kTag = 0;

bool is_done(MPI_Request& request) {
  int done = 0;
  MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  return done != 0;
}

class Relay {
 public:
  Relay() {
    int rank = 0;
    int count = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    unwritten_ = std::to_string(rank) + ' ' + std::to_string(count) + '\n';
  }

  // Until every rank has closed its socket.
  void run() {
    while (is_open_ || !sending_.empty()) {
      pollfd socket{is_open_ ? kSocket : -1, POLLIN, 0};
      if (!unwritten_.empty()) socket.events |= POLLOUT;
      poll(&socket, 1, sending_.empty() ? kIdleMilliseconds : 1);
      read_lines();
      while (!sending_.empty() && is_done(sending_.front().request)) sending_.pop_front();
      write_arrivals();
    }
    MPI_Request everyone = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &everyone);
    while (!is_done(everyone)) poll(nullptr, 0, kIdleMilliseconds);
  }

 private:
  struct Outgoing {
    std::string text;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  void read_lines() {
    std::array<char, 65536> block{};
    const ssize_t count = recv(kSocket, block.data(), block.size(), MSG_DONTWAIT);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) is_open_ = false;
    for (ssize_t index = 0; index < count; ++index) {
      line_ += block[index];
      if (block[index] != '\n') continue;
      Outgoing& message = sending_.emplace_back(Outgoing{line_.substr(line_.find(' '))});
      MPI_Isend(message.text.data(), static_cast<int>(message.text.size()), MPI_CHAR,
                std::stoi(line_), kTag, MPI_COMM_WORLD, &message.request);
      line_.clear();
    }
  }

  // Never waits for the socket: its other end may itself be waiting to write.
  void write_arrivals() {
    while (true) {
      int arrived = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, kTag, MPI_COMM_WORLD, &arrived, &status);
      if (arrived == 0) break;
      int size = 0;
      MPI_Get_count(&status, MPI_CHAR, &size);
      std::string text(size, '\0');
      MPI_Recv(text.data(), size, MPI_CHAR, status.MPI_SOURCE, kTag, MPI_COMM_WORLD, &status);
      unwritten_ += std::to_string(status.MPI_SOURCE) + text;
    }
    if (unwritten_.empty()) return;
    const ssize_t count =
        send(kSocket, unwritten_.data(), unwritten_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count > 0) unwritten_.erase(0, count);
  }

  bool is_open_ = true;
  std::string line_;  // As much of it as has come.
  std::string unwritten_;
  std::deque<Outgoing> sending_;
};

}  // namespace

// Open MPI leaves memory unfreed. LeakSanitizer calls this by name.
extern "C" int __lsan_is_turned_off() { return 1; }  // NOLINT(readability-identifier-naming)

int main(int count, char** words) {
  int type = 0;
  socklen_t size = sizeof type;
  if (getsockopt(kSocket, SOL_SOCKET, SO_TYPE, &type, &size) != 0) {
    std::fputs("fogbench starts this program itself. Use: mpirun -n N fogbench run ...\n", stderr);
    return 2;
  }
  MPI_Init(&count, &words);
  Relay().run();
  MPI_Finalize();
  return 0;
}
