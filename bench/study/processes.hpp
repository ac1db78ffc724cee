#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string_view>

#include "fogbench/bench/study/files.hpp"

namespace fogbench {

struct Forked {
  pid_t id = 0;       // The child's; 0 in the child.
  Descriptor socket;  // To the other process.
};

// Returns in both processes. The child is killed when its parent ends, however that comes about.
Forked fork_with_socket();

// Waits for a child to end, and returns its status as waitpid(2) gives it.
int wait_for(pid_t child);

// False if the other end has gone.
bool send_all(int socket, std::string_view bytes);

// A build and an install both keep fogbench's helpers in its own folder.
std::filesystem::path program_beside_us(std::string_view name);

}  // namespace fogbench
