// AMD's built-ins on the CPU, against the descriptions in AMD's ISA guides.
import { heldBy, maskOf, otherWarps, runAround, sum, testThreads } from "./threads.js";

const amd = (call) => `__builtin_amdgcn_${call}`;
const isChosen = (t) => t % 3 !== 0;
const inBranch = (call) => `return t % 3 ? ${amd(call)} : 0;`;
const ifChosen = (reference) => (t, warp) => (isChosen(t) ? reference(t, warp) : 0);
/** What the thread holds that lies `distance` further on in a run of `size`, or `otherwise` past either end. */
const along = (t, distance, size, otherwise) => {
  const source = runAround(t, size)[(t % size) + distance];
  return source === undefined ? otherwise : heldBy(source);
};
const round = (t, distance, size) => heldBy(runAround(t, size).at(((t % size) + distance) % size));
const reversed = (bits) => Number.parseInt([...bits.toString(2).padStart(5, "0")].reverse().join(""), 2);

testThreads(
  "AMD's built-ins",
  {
    [amd("readlane(v, 21)")]: (t, warp) => heldBy(runAround(t, warp)[21]),
    [inBranch("readfirstlane(v + 0.5) * 2")]: ifChosen((t, warp) => 2 * heldBy(runAround(t, warp).find(isChosen)) + 1),
    [inBranch("ballot_w64(v & 1)")]: ifChosen((t, warp) =>
      maskOf(runAround(t, warp), (u) => isChosen(u) && heldBy(u) % 2 === 1),
    ),
    [amd(`mbcnt_hi(0x0f0f0f0f, ${amd("mbcnt_lo(0x55555555, 100)")})`)]: (t, warp) =>
      100 + runAround(t, warp).filter((u, lane) => u < t && (lane < 32 ? lane % 2 === 0 : lane % 8 < 4)).length,

    [amd("mov_dpp(v, 0xb1, 15, 15, false)")]: (t) => heldBy(t ^ 1),
    [amd("update_dpp(-1, v, 0x103, 15, 15, false)")]: (t) => along(t, 3, 16, -1),
    [amd("update_dpp(-1, v, 0x112, 15, 15, true)")]: (t) => along(t, -2, 16, 0),
    [amd("update_dpp(-1, v, 0x125, 5, 6, true)")]: (t) =>
      t % 32 < 16 && t % 16 >= 4 && t % 16 < 12 ? round(t, -5, 16) : -1,
    [amd("update_dpp(-1, v, 0x130, 15, 15, false)")]: (t, warp) => along(t, 1, warp, -1),
    [amd("update_dpp(-1, v, 0x134, 15, 15, false)")]: (t, warp) => round(t, 1, warp),
    [amd("update_dpp(-1, v, 0x138, 15, 15, false)")]: (t, warp) => along(t, -1, warp, -1),
    [amd("update_dpp(-1, v, 0x13c, 15, 15, false)")]: (t, warp) => round(t, -1, warp),
    [amd("update_dpp(-1, v, 0x140, 15, 15, false)")]: (t) => heldBy(runAround(t, 16)[15 - (t % 16)]),
    [amd("update_dpp(-1, v, 0x141, 15, 15, false)")]: (t) => heldBy(runAround(t, 8)[7 - (t % 8)]),
    [amd("update_dpp(-1, v, 0x142, 10, 15, false)")]: (t) => (t % 32 < 16 ? -1 : heldBy(runAround(t, 32)[15])),
    [amd("update_dpp(-1, v, 0x143, 12, 15, false)")]: (t, warp) => (t % warp < 32 ? -1 : heldBy(runAround(t, 64)[31])),
    [amd("update_dpp(-1, v, 0x159, 15, 15, false)")]: (t) => heldBy(runAround(t, 16)[9]),
    [inBranch("update_dpp(-1, v, 0x161, 15, 15, false)")]: ifChosen((t) => (isChosen(t ^ 1) ? heldBy(t ^ 1) : -1)),

    [amd("ds_swizzle(v, 0x1e0)")]: (t) => heldBy(runAround(t, 32)[15]),
    [amd("ds_swizzle(v, 0x401f)")]: (t) => heldBy(t ^ 16),
    [amd("ds_swizzle(v, 0x801b)")]: (t) => heldBy(t ^ 3),
    [amd("ds_swizzle(v, 0xc060)")]: (t) => round(t, 3, 32),
    [amd("ds_swizzle(v, 0xe000)")]: (t) => heldBy(runAround(t, 32)[reversed(t % 32)]),
    [inBranch("ds_bpermute(4 * (lane ^ 5), v)")]: ifChosen((t) => (isChosen(t ^ 5) ? heldBy(t ^ 5) : 0)),
    [amd("ds_permute(4 * v, t + 1)")]: (t, warp) =>
      (runAround(t, warp).findLast((u) => heldBy(u) % warp === t % warp) ?? -1) + 1,

    // A sum through shared memory, in the manner of rocPRIM, with no barrier of the block.
    [`__shared__ int cells[128]; int total = v;
      for (int step = 1; step < warpSize; step *= 2) {
        cells[t % 128] = total;
        ${amd('fence(__ATOMIC_RELEASE, "wavefront")')}, ${amd("wave_barrier()")};
        total += cells[t % 128 ^ step];
        ${amd("s_waitcnt(0)")}, ${amd("wave_barrier()")}, ${amd("s_sleep(1)")};
      }
      return total;`]: (t, warp) => sum(runAround(t, warp).map(heldBy)),
  },
  { onlyCpu: true, variants: [{}, ...otherWarps, { check: true, warpSize: 64 }] },
);

// A kernel of its own, so that LLVM keeps the lanes as bytes, whose shuffles it finds hard to compile.
testThreads(
  "AMD's reductions of bytes",
  {
    [`unsigned char total = v;
      ${["0xb1", "0x4e", "0x114", "0x118", "0x142"]
        .map((control) => `total += ${amd(`mov_dpp(int(total), ${control}, 15, 15, false)`)};`)
        .join("\n")}
      return (unsigned char)__shfl(int(total), 31, 32);`]: (t) => sum(runAround(t, 32).map(heldBy)) % 256,
  },
  { onlyCpu: true, variants: [{}, { warpSize: 64 }] },
);
