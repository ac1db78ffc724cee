#include "fogbench/solvers/learnt/network.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <malloc.h>

#include <cstdlib>
#include <filesystem>

#include "fogbench/kernels/error.hpp"

namespace fogbench::learnt {
namespace {

namespace fs = std::filesystem;

fs::path module_path() {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/exe", ignored).replace_filename("fogbench-torch.so");
}

// These libraries read their settings as they load.
void configure_libraries() {
  // A thread of theirs would compute outside the budget, and would not survive a worker's fork.
  for (const char* name : {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"}) {
    setenv(name, "1", 1);
  }
  // Tensors come and go by the megabyte. Handing their pages back each time took an eighth longer.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
#ifdef __x86_64__
  // OpenBLAS picks its kernels by the CPU's model, and its slowest for one newer than itself.
  if (__builtin_cpu_supports("avx512vl")) {
    setenv("OPENBLAS_CORETYPE", "SkylakeX", 0);
  } else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    setenv("OPENBLAS_CORETYPE", "Haswell", 0);
  }
#endif
}

const Networks& load_module() {
  const fs::path path = module_path();
  if (!has_networks()) {
    throw UsageError(
        fmt::format("networks need LibTorch, and this fogbench was built without it: there is no "
                    "{}. 'scripts/run --torch' sets it up, as does CMake's -DFOGBENCH_TORCH=ON",
                    path.string()));
  }
  configure_libraries();
  void* const module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* const found = module != nullptr ? dlsym(module, kNetworksSymbol) : nullptr;
  if (found == nullptr) {
    throw UsageError(fmt::format(
        "cannot load the networks ({}); 'scripts/run --torch' builds them again", dlerror()));
  }
  // Called from two threads at once, Debian's serial build gives wrong products now and then.
  const auto threading = reinterpret_cast<int (*)()>(dlsym(module, "openblas_get_parallel"));
  if (threading != nullptr && threading() == 0) {
    throw UsageError(
        "LibTorch has found a serial OpenBLAS, which is not safe for threads; install "
        "libopenblas0-pthread, as 'scripts/setup torch' does");
  }
  return *static_cast<const Networks*>(found);
}

}  // namespace

bool has_networks() {
  std::error_code ignored;
  return fs::exists(module_path(), ignored);
}

const Networks& networks() {
  static const Networks& loaded = load_module();
  return loaded;
}

}  // namespace fogbench::learnt
