// Tells a misaligned access from a wild one.
//
// x86 raises the same general protection fault, with no address, for a vector instruction whose operand lacks the
// alignment that it demands and for any access whose address has top bits that are not all alike. So the address is
// worked out again from the faulting instruction and the registers. If it is a possible one, alignment was the cause.
#include <signal.h>
#include <ucontext.h>

#include "pool.h"

#ifdef __x86_64__

typedef struct VectorInstruction {
  const uint8_t* modRm;       // The byte that describes the operands.
  int highBase, highIndex;    // 8 where the prefix picks one of the registers r8 to r15, and otherwise 0.
  int shortDisplacementUnit;  // EVEX counts a displacement of one byte in whole vectors.
} VectorInstruction;

// Only `movaps` and its kin demand alignment when encoded by VEX or EVEX.
static bool isAlignedMove(int map, uint8_t opcode) {
  if (map == 2) return opcode == 0x2a;
  return map == 1 &&
         (opcode == 0x28 || opcode == 0x29 || opcode == 0x2b || opcode == 0x6f || opcode == 0x7f || opcode == 0xe7);
}

// False for an instruction that cannot demand alignment.
static bool decodeVectorInstruction(const uint8_t* code, VectorInstruction* found) {
  if (code[0] == 0xc5) {
    *found = (VectorInstruction){code + 3, 0, 0, 1};
    return isAlignedMove(1, code[2]);
  }
  if (code[0] == 0xc4 || code[0] == 0x62) {
    const bool isEvex = code[0] == 0x62;
    const uint8_t* opcode = code + (isEvex ? 4 : 3);
    const int unit = isEvex ? 16 << (code[3] >> 5 & 3) : 1;
    *found = (VectorInstruction){opcode + 1, code[1] & 0x20 ? 0 : 8, code[1] & 0x40 ? 0 : 8, unit};
    return isAlignedMove(code[1] & (isEvex ? 7 : 31), *opcode);
  }
  // Most SSE instructions demand it, as does `cmpxchg16b`. The opcodes of all of them begin with 0x0f.
  while (*code == 0x66 || *code == 0xf0 || *code == 0xf2 || *code == 0xf3) code++;
  const uint8_t rex = (*code & 0xf0) == 0x40 ? *code++ : 0;
  if (code[0] != 0x0f) return false;
  *found =
      (VectorInstruction){code + (code[1] == 0x38 || code[1] == 0x3a ? 3 : 2), rex & 1 ? 8 : 0, rex & 2 ? 8 : 0, 1};
  return true;
}

static uint64_t registerValue(const mcontext_t* state, int number) {
  static const int slots[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                              REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
  return state->gregs[slots[number]];
}

// Zero for an operand that is a register, or a constant beside the code.
static uint64_t operandAddress(VectorInstruction instruction, const mcontext_t* state) {
  enum { HAS_INDEX_BYTE = 4, NO_INDEX = 4, NO_BASE = 5, SHORT = 1, LONG = 2, REGISTER = 3 };
  const uint8_t* next = instruction.modRm;
  const int mode = *next >> 6;
  int base = *next++ & 7;
  if (mode == REGISTER || (mode == 0 && base == NO_BASE)) return 0;
  uint64_t address = 0;
  if (base == HAS_INDEX_BYTE) {
    const int index = (*next >> 3 & 7) + instruction.highIndex;
    if (index != NO_INDEX) address = registerValue(state, index) << (*next >> 6);
    base = *next++ & 7;
  }
  const bool hasBase = mode != 0 || base != NO_BASE;
  if (hasBase) address += registerValue(state, base + instruction.highBase);
  int32_t displacement = 0;
  if (mode == SHORT) displacement = (int8_t)*next * instruction.shortDisplacementUnit;
  if (mode == LONG || !hasBase) __builtin_memcpy(&displacement, next, sizeof displacement);
  return address + displacement;
}

uint64_t misalignedAddressOf(const siginfo_t* info, const void* context) {
  const mcontext_t* state = &((const ucontext_t*)context)->uc_mcontext;
  VectorInstruction instruction;
  if (info->si_signo != SIGSEGV || info->si_code != SI_KERNEL) return 0;
  if (!decodeVectorInstruction((const uint8_t*)state->gregs[REG_RIP], &instruction)) return 0;
  const uint64_t address = operandAddress(instruction, state), endOfUserSpace = UINT64_C(1) << 47;
  // An access may also fault by running over the end.
  return address < endOfUserSpace - 64 && address % 64 != 0 ? address : 0;
}

#else

uint64_t misalignedAddressOf(const siginfo_t* info, const void* context) {
  (void)context;
  return info->si_signo == SIGBUS && info->si_code == BUS_ADRALN ? (uintptr_t)info->si_addr : 0;
}

#endif
