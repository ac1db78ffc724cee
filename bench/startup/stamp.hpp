#pragma once

#include <array>
#include <cstdint>

namespace fogbench {

// What a program or a plug-in was built for. Each has a copy of its own, and fogbench loads only
// plug-ins whose stamp is like its own. Every version must be able to read every other's.
struct Stamp {
  std::array<char, 32> mark;     // Finds the stamp among a file's bytes.
  std::array<char, 60> version;  // With a hash of the headers, which change between releases too.
  std::int32_t lanes;            // In a SIMD register: it sets the layout of packs.
};

// The build generates it.
[[gnu::visibility("hidden")]] extern const Stamp kStamp;

}  // namespace fogbench
