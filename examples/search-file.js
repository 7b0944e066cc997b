// Finds a text in a file of any size with 4 MiB of device memory: the kernel asks for the file piece by piece.
//
//   node examples/search-file.js TEXT FILE
import { open } from "node:fs/promises";
import { openDevice } from "hipts";

const source = `
HIPTS_HOSTCALL(readAt, int(long long offset, hipts::span<unsigned char> into));
HIPTS_HOSTCALL_NOWAIT(found, void(long long offset));

// Each block has one window onto the file. Its threads fill the window together, and then search it.
__global__ void search(unsigned char* windows, const unsigned char* text, int textLength, long long fileSize) {
  unsigned char* window = windows + blockIdx.x * WINDOW;
  const int part = WINDOW / blockDim.x;
  // Windows overlap, so that a match that begins in one ends in it too.
  const int step = WINDOW - textLength + 1;

  for (long long start = 1ll * blockIdx.x * step; start < fileSize; start += 1ll * gridDim.x * step) {
    const long long offset = start + threadIdx.x * part;
    if (offset < fileSize) readAt(offset, {window + threadIdx.x * part, size_t(part)});
    __syncthreads();
    for (int at = threadIdx.x; at < step && start + at + textLength <= fileSize; at += blockDim.x) {
      int matched = 0;
      while (matched < textLength && window[at + matched] == text[matched]) matched++;
      if (matched == textLength) found(start + at);
    }
    __syncthreads();
  }
}`;

const [windowBytes, blocks] = [128 * 1024, 32];
const [text = "", path] = process.argv.slice(2);
const textBytes = Buffer.from(text);
if (path === undefined || textBytes.length === 0 || textBytes.length > 1024) {
  console.error("Usage: node examples/search-file.js TEXT FILE, with a TEXT of 1 to 1,024 bytes");
  process.exit(2);
}

const file = await open(path);
const { size } = await file.stat();
const offsets = [];
const device = await openDevice();
const module = await device.compile(source, {
  defines: { WINDOW: windowBytes },
  hostcalls: {
    readAt: async (offset, into) => (await file.read(into, 0, into.length, Number(offset))).bytesRead,
    found: (offset) => offsets.push(Number(offset)),
  },
});

const windows = device.alloc("u8", blocks * windowBytes);
module
  .kernel("search")
  .launch({ grid: blocks, block: 32 }, windows, await device.upload(textBytes), textBytes.length, size);
await device.synchronize();
await Promise.all([device.dispose(), file.close()]);

offsets.sort((a, b) => a - b);
console.log(`Matches in ${size} bytes: ${offsets.length}`);
for (const offset of offsets.slice(0, 20)) console.log(`  at ${offset}`);
