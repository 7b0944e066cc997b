// What a program is linked with in place of a vendor's library: functions of the same names, which pass each call on to
// libhipts.so.
//
// CMake and most Makefiles link with plain g++, which records no path at which a library can be found later. So a
// program that named libhipts.so as a dependency would run only under `hipts exec`. This file loads it at the first
// call: by name, which finds that of `hipts exec` on any machine, or else from the toolkit that built the program.
//
// src/toolkit/folder/loader.ts defines LOAD, VISIBILITY, LIBRARY_NAME, LIBRARY_PATH_BYTES and EACH_FUNCTION before it
// includes this file. It makes a loader for clang's OpenMP library in the same way.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The slots follow one another, each aligned as a pointer is.
typedef struct Slot {
  void* function;
  char name[];
} Slot;

#define QUOTED(words) #words
#define TEXT_OF(macro) QUOTED(macro)
#define HIDDEN __attribute__((visibility("hidden")))
extern HIDDEN char hipts_loader_slots[], hipts_loader_slots_end[];

static const unsigned char builtWith[] = {LIBRARY_PATH_BYTES};
enum { STATUS_NOT_FOUND = 127 };

// Fills every slot at once, so that no later call needs the dynamic loader's lock. Threads that get here together write
// the same values.
HIDDEN void LOAD(Slot* wanted) {
  void* library = dlopen(LIBRARY_NAME, RTLD_NOW) ?: dlopen((const char*)builtWith, RTLD_NOW);
  if (!library) {
    fprintf(stderr, "hipts: This program needs " LIBRARY_NAME ". Run it under `hipts exec`. %s\n", dlerror());
    _exit(STATUS_NOT_FOUND);
  }
  for (char* next = hipts_loader_slots; next < hipts_loader_slots_end;) {
    Slot* slot = (Slot*)next;
    __atomic_store_n(&slot->function, dlsym(library, slot->name), __ATOMIC_RELEASE);
    next += sizeof(Slot) + (strlen(slot->name) / sizeof(Slot) + 1) * sizeof(Slot);
  }
  if (wanted->function) return;
  fprintf(stderr, "hipts: This program calls %s, which this version of " LIBRARY_NAME " lacks\n", wanted->name);
  _exit(STATUS_NOT_FOUND);
}

#ifdef __x86_64__
// Each function puts its slot's address in a register that carries no argument. They are weak, so that a program may
// define some of the names itself.
#define DEFINE_FUNCTION(name)                                                             \
  ".data\n.balign 8\n1: .quad 0\n.asciz \"" #name                                         \
  "\"\n"                                                                                  \
  ".text\n.weak " #name "\n." VISIBILITY " " #name "\n.type " #name ", @function\n" #name \
  ":\n"                                                                                   \
  "lea 1b(%rip), %r11\njmp .Ldispatch\n.size " #name ", . - " #name "\n"

// The first call saves the registers that may hold arguments while it loads the library.
__asm__(
    ".data\n.balign 8\nhipts_loader_slots:\n" EACH_FUNCTION(DEFINE_FUNCTION)
    ".data\n.balign 8\nhipts_loader_slots_end:\n"
    ".text\n"
    ".Ldispatch:\n"
    "cmpq $0, (%r11)\n"
    "je .Lbind\n"
    "jmp *(%r11)\n"
    ".Lbind:\n"
    ".irp register, rdi, rsi, rdx, rcx, r8, r9, rax, r11\npush %\\register\n.endr\n"
    "sub $136, %rsp\n"
    ".irp number, 0, 1, 2, 3, 4, 5, 6, 7\nmovups %xmm\\number, 16 * \\number(%rsp)\n.endr\n"
    "mov %r11, %rdi\n"
    "call " TEXT_OF(LOAD) "\n"
    ".irp number, 0, 1, 2, 3, 4, 5, 6, 7\nmovups 16 * \\number(%rsp), %xmm\\number\n.endr\n"
    "add $136, %rsp\n"
    ".irp register, r11, rax, r9, r8, rcx, rdx, rsi, rdi\npop %\\register\n.endr\n"
    "jmp *(%r11)\n");
#else
#error "The loader's functions are written only for x86-64"
#endif
