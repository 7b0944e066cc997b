// The ways in which an executable meets the runtime's library and its server. The first argument names one.
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

__managed__ int counter = 40;
__host__ __device__ int increment(int value) { return value + 1; }
__managed__ int (*step)(int) = increment;

__global__ void advance() { counter = step(counter); }
__global__ void store(int* to, int value) { *to = value; }
__global__ void say(int number) { printf("device %d\n", number); }
__global__ void spin(volatile int* flags) {
  flags[1] = 1;
  while (!flags[0]) {
  }
}

char** arguments;

// Gives back `value` by way of a kernel, or the status of the first failure, negated.
int throughKernel(int value) {
  int *word, result = 0;
  cudaStream_t stream;
  if (const int status = cudaMalloc(&word, sizeof *word)) return -status;
  cudaStreamCreate(&stream);
  store<<<1, 1, 0, stream>>>(word, value);
  const int status = cudaMemcpy(&result, word, sizeof result, cudaMemcpyDeviceToHost);
  cudaStreamDestroy(stream);
  cudaFree(word);
  return status ? -status : result;
}

void awaitTest() {
  puts("ready");
  fflush(stdout);
  getchar();
}

void startEndlessKernel() {
  volatile int* flags;
  cudaMallocHost((void**)&flags, 2 * sizeof(int));
  flags[0] = flags[1] = 0;
  spin<<<1, 1>>>(flags);
  while (!flags[1]) usleep(100);
  puts("ready");
  fflush(stdout);
}

void forkAndUse(bool hasStarted) {
  if (hasStarted) throughKernel(0);
  if (fork() == 0) {
    printf("child %d\n", throughKernel(1));
    exit(0);
  }
  wait(nullptr);
  printf("parent %d\n", throughKernel(2));
}

void useManyThreads() {
  static volatile sig_atomic_t interrupts;
  signal(SIGINT, [](int) { interrupts = interrupts + 1; });
  throughKernel(0);
  closefrom(3);
  raise(SIGINT);
  std::atomic<int> right = 0;
  // More than there can be at once, so that each must give back what it took.
  for (int batch = 0; batch < 130; batch++) {
    std::vector<std::thread> threads;
    for (int i = 0; i < 32; i++) {
      threads.emplace_back([&, i] { right += batch < 4 ? throughKernel(i + 1) == i + 1 : cudaFree(nullptr) == 0; });
    }
    for (std::thread& thread : threads) thread.join();
  }
  printf("%d interrupt, %d right\n", interrupts, right.load());
}

sigjmp_buf recovery;

void faultOnEachSide(const char* when) {
  store<<<1, 1>>>(reinterpret_cast<int*>(8), 1);
  if (sigsetjmp(recovery, 1) == 0) printf("%s: kernel %d", when, cudaDeviceSynchronize());
  cudaDeviceReset();
  const int handler = sigsetjmp(recovery, 1);
  if (handler == 0) *reinterpret_cast<volatile int*>(8) = 1;
  printf(", handler %d\n", handler);
}

void keepFaultHandlers() {
  signal(SIGSEGV, [](int) { siglongjmp(recovery, 1); });
  faultOnEachSide("before");
  struct sigaction second = {}, saved;
  second.sa_handler = [](int) { siglongjmp(recovery, 2); };
  sigaction(SIGSEGV, &second, &saved);
  faultOnEachSide("after");
  sigaction(SIGSEGV, &saved, nullptr);
  faultOnEachSide("restored");
}

// One of these calls has its own thread run a job, and the other the service thread.
void makeJobsUntilTold() {
  static volatile sig_atomic_t isTold;
  signal(SIGTERM, [](int) { isTold = true; });
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event);
  cudaEventSynchronize(event);
  puts("ready");
  fflush(stdout);
  for (float milliseconds; !isTold;) {
    cudaHostRegister(&event, sizeof event, 0);
    cudaEventElapsedTime(&milliseconds, event, event);
    cudaHostUnregister(&event);
  }
  printf("%d\n", throughKernel(7));
}

void timeFirstLaunch() {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  const auto before = std::chrono::steady_clock::now();
  cudaEventRecord(start);
  advance<<<1, 1>>>();
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  const std::chrono::duration<double, std::milli> onHost = std::chrono::steady_clock::now() - before;
  float betweenEvents = -1;
  cudaEventElapsedTime(&betweenEvents, start, stop);
  printf("%f %f", betweenEvents, onHost.count());
}

// Refuses what Docker's default profile refuses, or an older kernel lacks, to this process and all that it starts.
void confine() {
  std::vector<sock_filter> filter = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  const auto refuse = [&](unsigned call, unsigned action) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, action));
  };
  for (const int call : {SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_userfaultfd,
                         SYS_unshare, SYS_mount, SYS_bind, SYS_listen}) {
    refuse(call, SECCOMP_RET_KILL_PROCESS);
  }
  for (const int call : {SYS_clone3, SYS_close_range}) refuse(call, SECCOMP_RET_ERRNO | ENOSYS);
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog program = {static_cast<unsigned short>(filter.size()), filter.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program)) exit(1);
}

const std::map<std::string, void (*)()> modes = {
    {"once", [] { printf("%d\n", throughKernel(7)); }},
    {"idle", [] { counter++, awaitTest(); }},
    {"hold", [] { throughKernel(0), awaitTest(), printf("%d\n", throughKernel(7)); }},
    {"wait", [] { startEndlessKernel(), printf("%d\n", cudaDeviceSynchronize()); }},
    {"exec", [] { throughKernel(0), execl(arguments[0], arguments[0], "idle", nullptr); }},
    {"fork-first", [] { forkAndUse(false); }},
    {"fork-later", [] { forkAndUse(true); }},
    {"threads", useManyThreads},
    {"jobs", makeJobsUntilTold},
    {"events", timeFirstLaunch},
    {"handlers", keepFaultHandlers},
    {"confined", [] { confine(), printf("%d\n", throughKernel(7)); }},
    {"managed",
     [] {
       counter++;
       advance<<<1, 1>>>();
       cudaDeviceSynchronize();
       printf("%d\n", counter);
     }},
    {"again",
     [] {
       printf("first %d\n", throughKernel(1));
       fflush(stdout);
       pid_t child;
       const char* words[] = {arguments[0], "once", nullptr};
       posix_spawn(&child, arguments[0], nullptr, nullptr, const_cast<char**>(words), environ);
       waitpid(child, nullptr, 0);
       printf("first %d\n", throughKernel(2));
     }},
    {"children",
     [] {
       signal(SIGCHLD, [](int) { _exit(1); });
       throughKernel(0);
       printf("%d\n", waitpid(-1, nullptr, WNOHANG | __WALL) < 0 && errno == ECHILD);
     }},
    {"exit-in-handler",
     [] {
       atexit([] { printf("%d\n", cudaFree(nullptr)); });
       signal(SIGTERM, [](int) { exit(5); });
       startEndlessKernel();
       cudaDeviceSynchronize();
     }},
    {"address-taken",
     [] {
       mmap(reinterpret_cast<void*>(0x550000000000), 1ul << 36, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
       printf("%d\n", throughKernel(7));
     }},
    {"order",
     [] {
       for (long round = 0; round < 2; round++) {
         say<<<1, 1>>>(round);
         cudaLaunchHostFunc(
             0, [](void* number) { printf("function %ld\n", reinterpret_cast<long>(number)); },
             reinterpret_cast<void*>(round));
       }
       cudaDeviceSynchronize();
       puts("host");
       say<<<1, 1>>>(2);
     }},
    {"redirect",
     [] {
       throughKernel(0);
       dup2(STDOUT_FILENO, STDERR_FILENO);
       store<<<1, 1>>>(reinterpret_cast<int*>(8), 1);
       cudaDeviceSynchronize();
     }},
    {"flags", [] { throughKernel(0), printf("%d\n", (fcntl(1, F_GETFL) | fcntl(2, F_GETFL)) & O_NONBLOCK); }},
    {"overrun",
     [] {
       int* words;
       cudaMalloc(&words, sizeof(int));  // allocation
       store<<<1, 1>>>(words + 1, 1);
       cudaDeviceSynchronize();
       // Each call is logged if that is asked for, which makes more than a pipe holds.
       for (int call = 0; call < 10000; call++) cudaFree(nullptr);
     }},
};

int main(int, char** argv) {
  arguments = argv;
  modes.at(argv[1])();
}
