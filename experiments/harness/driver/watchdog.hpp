// Knows which case is running, so that a fault or a hang can name it. The name is in a file too,
// for a process that dies without a word.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace lab {

class Watchdog {
 public:
  Watchdog(std::chrono::seconds patience, const std::string& path)
      : patience_(patience), file_(path), thread_([this] { watch(); }) {}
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

  void enter(const std::string& case_name, std::optional<std::chrono::seconds> patience = {},
             const std::string& step = "") {
    const std::lock_guard lock(mutex_);
    current_ = case_name;
    entered_ = std::chrono::steady_clock::now();
    allowed_ = patience.value_or(patience_);
    file_.seekp(0) << case_name << '\n' << step << std::endl;
  }

  std::string current() {
    const std::lock_guard lock(mutex_);
    return current_;
  }

 private:
  void watch() {
    std::unique_lock lock(mutex_);
    while (!wake_.wait_for(lock, std::chrono::seconds(1), [this] { return finished_; })) {
      if (std::chrono::steady_clock::now() - entered_ > allowed_) {
        std::cerr << current_ << ": hung for " << allowed_.count() << " s" << std::endl;
        std::_Exit(EXIT_FAILURE);  // the driver tears the context down, and the kernel with it
      }
    }
  }

  std::chrono::seconds patience_;
  std::chrono::seconds allowed_ = 2 * patience_;
  std::chrono::steady_clock::time_point entered_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::condition_variable wake_;
  std::string current_ = "starting CUDA";
  std::ofstream file_;
  bool finished_ = false;
  std::thread thread_;
};

}  // namespace lab
