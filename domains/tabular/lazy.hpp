#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <mutex>

namespace fogbench {

// A value made on first use, by whichever thread asks first. Later uses are wait-free.
// A failure is remembered too, since finding that a model is too large takes a while.
template <class T>
class Lazy {
 public:
  template <class Make>
  const T& get(Make make) const {
    if (!tried_.load(std::memory_order_acquire)) {
      const std::scoped_lock lock(mutex_);
      if (!tried_.load(std::memory_order_relaxed)) {
        try {
          value_.reset(new T(make()));  // NOLINT(modernize-make-shared): T need not be movable.
        } catch (...) {
          failure_ = std::current_exception();
        }
        tried_.store(true, std::memory_order_release);
      }
    }
    if (!value_) std::rethrow_exception(failure_);
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::atomic<bool> tried_ = false;  // Publishes the two below.
  mutable std::shared_ptr<const T> value_;   // Shared, so that T may be incomplete here.
  mutable std::exception_ptr failure_;
};

}  // namespace fogbench
