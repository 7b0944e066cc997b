// Holds a stream up until the host lets it go on.
#pragma once

#include <cuda_runtime.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "expect.h"

class Gate {
 public:
  explicit Gate(cudaStream_t stream) : stream(stream) { OK(cudaLaunchHostFunc(stream, wait, this)); }
  ~Gate() {
    open();
    OK(cudaStreamSynchronize(stream));
  }
  void open() { isOpen = true; }

 private:
  static void wait(void* gate) {
    while (!static_cast<Gate*>(gate)->isOpen) std::this_thread::sleep_for(std::chrono::microseconds(200));
  }

  cudaStream_t stream;
  std::atomic<bool> isOpen{false};
};
