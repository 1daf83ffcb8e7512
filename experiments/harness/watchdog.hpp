// Knows which case is running, so that a fault or a hang can name it.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <string>
#include <thread>

namespace lab {

class Watchdog {
 public:
  explicit Watchdog(std::chrono::seconds patience)
      : patience_(patience), thread_([this] { watch(); }) {}
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  Watchdog(Watchdog&&) = delete;
  Watchdog& operator=(Watchdog&&) = delete;

  ~Watchdog() {
    {
      const std::lock_guard lock(mutex_);
      finished_ = true;
    }
    wake_.notify_one();
    thread_.join();
  }

  void enter(const std::string& case_name) {
    const std::lock_guard lock(mutex_);
    current_ = case_name;
    ++steps_;
  }

  std::string current() {
    const std::lock_guard lock(mutex_);
    return current_;
  }

 private:
  void watch() {
    std::unique_lock lock(mutex_);
    for (auto seen = steps_; !wake_.wait_for(lock, patience_, [this] { return finished_; });
         seen = steps_) {
      if (steps_ == seen) {
        std::cerr << current_ << ": hung for " << patience_.count() << " s" << std::endl;
        std::_Exit(EXIT_FAILURE);  // the driver tears the context down, and the kernel with it
      }
    }
  }

  std::chrono::seconds patience_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::string current_ = "starting CUDA";
  unsigned long long steps_ = 0;
  bool finished_ = false;
  std::thread thread_;
};

}  // namespace lab
