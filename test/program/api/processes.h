// Two processes that take turns, for programs that test what processes share. Both begin before any call of CUDA's.
#pragma once

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "expect.h"

static int otherProcess;

// `file`, unless it is negative, goes along as a descriptor.
template <class Value>
void tell(Value value, int file = -1) {
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof file)] = {};
  iovec data = {&value, sizeof value};
  msghdr message = {nullptr, 0, &data, 1, control, sizeof control};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  *header = {CMSG_LEN(sizeof file), SOL_SOCKET, SCM_RIGHTS};
  memcpy(CMSG_DATA(header), &file, sizeof file);
  if (file < 0) message.msg_controllen = 0;
  EQUAL(sendmsg(otherProcess, &message, 0), sizeof value);
}

template <class Value>
Value hear(int* file = nullptr) {
  Value value{};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof *file)] = {};
  iovec data = {&value, sizeof value};
  msghdr message = {nullptr, 0, &data, 1, control, sizeof control};
  EQUAL(recvmsg(otherProcess, &message, 0), sizeof value);
  if (file) memcpy(file, CMSG_DATA((cmsghdr*)control), sizeof *file);
  return value;
}

// Returns once the other process has got to its own call.
inline void meet() {
  tell('.');
  hear<char>();
}

// Runs `inChild` in a new process, and `inParent` in this one. Only this one counts its checks.
inline int runBoth(void (*inChild)(), void (*inParent)()) {
  int ends[2];
  OK(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends));
  const bool isChild = fork() == 0;
  otherProcess = ends[isChild];
  close(ends[!isChild]);
  (isChild ? inChild : inParent)();
  if (isChild) return 0;
  int status = 0;
  wait(&status);
  OK(status);
  return finish();
}
