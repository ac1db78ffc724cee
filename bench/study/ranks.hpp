#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "fogbench/bench/study/files.hpp"

namespace fogbench {

// This process among those that mpirun started, and messages between them. A message is one line
// of text. They travel through the program fogbench-mpi: see bench/mpi/relay.cpp.
class Ranks {
 public:
  struct Message {
    int from = 0;
    std::string text;
  };

  // Unless `join` is set and mpirun started several processes, this is rank 0 of 1. Throws a
  // UsageError if it did, and the build has no MPI.
  explicit Ranks(bool join);
  // Without finish(), mpirun then ends all the other ranks.
  ~Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  [[nodiscard]] int own() const { return own_; }
  [[nodiscard]] int count() const { return count_; }

  void send(int to, std::string_view text) const;
  // Nothing if no whole message comes within the time.
  std::optional<Message> receive(int milliseconds);
  Message receive();

  // Waits until every rank has called it.
  void finish();

 private:
  int own_ = 0;
  int count_ = 1;
  pid_t relay_ = -1;
  Descriptor socket_;
  std::string received_;
  std::size_t taken_ = 0;  // Bytes at the start of received_ that were handed over.
};

}  // namespace fogbench
