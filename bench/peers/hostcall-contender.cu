// The peers of hostcalls in CUDA C++: the barest exchange with the host that there can be, and CUDA's own printf.
// Its argument, if any, is the size of printf's buffer in MiB. See ../support/contender.js for how it is asked.
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>

#include "../kernels/print-lines.hip"

struct Mailbox {
  alignas(128) volatile int request;
  alignas(128) volatile int ack;
  alignas(128) volatile int values[32];
};

__global__ void exchange(Mailbox* mailbox, int calls) {
  int value = threadIdx.x;
  for (int call = 1; call <= calls; call++) {
    mailbox->values[threadIdx.x] = value;
    __threadfence_system();
    __syncwarp();
    if (threadIdx.x == 0) {
      mailbox->request = call;
      while (mailbox->ack != call) continue;
    }
    __syncwarp();
    value = mailbox->values[threadIdx.x];
  }
}

static void require(bool condition) {
  if (!condition) std::abort();
}

template <class Work>
static double millisecondsOf(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  require(cudaDeviceSynchronize() == cudaSuccess);
  fflush(stdout);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

static void roundTrip(int calls) {
  Mailbox* mailbox;
  require(cudaMallocHost(&mailbox, sizeof *mailbox) == cudaSuccess);
  mailbox->request = mailbox->ack = 0;
  const double time = millisecondsOf([&] {
    exchange<<<1, 32>>>(mailbox, calls);
    for (int call = 1; call <= calls; call++) {
      while (mailbox->request != call) continue;
      std::atomic_thread_fence(std::memory_order_acquire);
      for (auto& value : mailbox->values) value = value + 1;
      std::atomic_thread_fence(std::memory_order_release);
      mailbox->ack = call;
    }
  });
  require(mailbox->values[31] == 31 + calls);
  cudaFreeHost(mailbox);
  printf("%f\n", 1000 * time / calls);
}

static void print(void (*kernel)(), int lines) {
  FILE* file = tmpfile();
  const int answers = dup(1);
  dup2(fileno(file), 1);
  const double time = millisecondsOf([&] { kernel<<<lines / 250, 250>>>(); });
  dup2(answers, 1);
  close(answers);
  rewind(file);
  int delivered = 0;
  for (int byte; (byte = getc_unlocked(file)) != EOF;) delivered += byte == '\n';
  fclose(file);
  printf("{\"milliseconds\": %f, \"delivered\": %d}\n", time, delivered);
}

int main(int count, char** arguments) {
  if (count > 1) require(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, size_t(atoi(arguments[1])) << 20) == cudaSuccess);
  std::string question;
  for (int size; std::cin >> question >> size; fflush(stdout)) {
    if (question == "trip")
      roundTrip(size);
    else
      print(question == "printLines" ? printLines : printGeneralLines, size);
  }
}
