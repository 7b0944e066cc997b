// The workloads of more.hip, in ISPC.
#include "tasks.isph"
#include "transpose.isph"

// The sum of each lane's value and that of the lane `distance` before it, if there is one.
static inline int addEarlier(int value, uniform int distance) {
  if (distance >= programCount) return value;
  return value + select(programIndex >= distance, shuffle(value, max(programIndex - distance, 0)), 0);
}

static task void scanTask(const uniform int input[], uniform int out[], uniform int count) {
  FOR_SHARE(run, count / 256) {
    int carry = 0;
    for (uniform int i = 256 * run; i < 256 * run + 256; i += programCount) {
      int sum = input[i + programIndex];
      sum = addEarlier(addEarlier(addEarlier(addEarlier(addEarlier(sum, 1), 2), 4), 8), 16);
      out[i + programIndex] = carry + sum;
      carry += broadcast(sum, programCount - 1);
    }
  }
}

export void scan(const uniform int input[], uniform int out[], uniform int count) {
  launch[TASKS] scanTask(input, out, count);
}

// A tile goes through a small buffer, so that each cache line of the matrices is touched once, and
// streaming stores write whole lines without reading them first.
static task void transposeTask(uniform int n, const uniform float input[], uniform float out[]) {
  const uniform int top = 32 * taskIndex;
  uniform float tile[32][32];
  for (uniform int left = 0; left < n; left += 32) {
    for (uniform int y = 0; y < 32; y += programCount) {
      for (uniform int x = 0; x < 32; x += programCount) {
        float rows[TARGET_WIDTH];
#pragma unroll
        for (uniform int r = 0; r < programCount; r++) rows[r] = input[(top + y + r) * n + left + x + programIndex];
        transposeSquares(rows, programCount);
#pragma unroll
        for (uniform int r = 0; r < programCount; r++) tile[x + r][y + programIndex] = rows[r];
      }
    }
    for (uniform int x = 0; x < 32; x++) {
      for (uniform int y = 0; y < 32; y += programCount) {
        streaming_store(out + (left + x) * n + top + y, tile[x][y + programIndex]);
      }
    }
  }
}

export void transpose(uniform int n, const uniform float input[], uniform float out[]) {
  launch[n / 32] transposeTask(n, input, out);
}

// Scalar code, which is faster for such short rows than a gang to a row.
static task void spmvTask(uniform int n, const uniform int starts[], const uniform int columns[],
                          const uniform float values[], const uniform float x[], uniform float y[]) {
  FOR_SHARE(row, n) {
    uniform float sum = 0;
    for (uniform int j = starts[row]; j < starts[row + 1]; j++) sum += values[j] * x[columns[j]];
    y[row] = sum;
  }
}

export void spmv(uniform int n, const uniform int starts[], const uniform int columns[], const uniform float values[],
                 const uniform float x[], uniform float y[]) {
  launch[TASKS] spmvTask(n, starts, columns, values, x, y);
}

static task void searchTask(uniform int n, const uniform int sorted[], const uniform int keys[], uniform int places[],
                            uniform int count) {
  foreach (i = SHARE(count)) {
    // Every lane halves a range of the same length, so the loop needs no mask.
    int key = keys[i], low = 0;
    for (uniform int length = n; length > 1; length -= length / 2) {
      low = select(sorted[low + length / 2] < key, low + length / 2, low);
    }
    places[i] = select(sorted[low] < key, low + 1, low);
  }
}

export void search(uniform int n, const uniform int sorted[], const uniform int keys[], uniform int places[],
                   uniform int count) {
  launch[TASKS] searchTask(n, sorted, keys, places, count);
}

static task void hashTask(uniform int rounds, const uniform uint32 input[], uniform uint32 out[], uniform int count) {
  foreach (i = SHARE(count)) {
    uint32 h = input[i];
    for (uniform uint32 round = 0; round < rounds; round++) {
      h = (h ^ (h >> 16)) * 0x85ebca6bu + round;
      h = ((h << 13) | (h >> 19)) * 0xc2b2ae35u;
    }
    out[i] = h % 1000003u;
  }
}

export void hash(uniform int rounds, const uniform uint32 input[], uniform uint32 out[], uniform int count) {
  launch[TASKS] hashTask(rounds, input, out, count);
}

static task void orbitTask(uniform int steps, const uniform double speeds[], uniform double out[], uniform int count) {
  foreach (i = SHARE(count)) {
    double x = 1, y = 0, vx = 0, vy = speeds[i];
    for (uniform int step = 0; step < steps; step++) {
      double r2 = x * x + y * y;
      double pull = 0.01d / (r2 * sqrt(r2));
      vx -= x * pull;
      vy -= y * pull;
      x += 0.01d * vx;
      y += 0.01d * vy;
    }
    out[i] = x + y;
  }
}

export void orbit(uniform int steps, const uniform double speeds[], uniform double out[], uniform int count) {
  launch[TASKS] orbitTask(steps, speeds, out, count);
}

static task void blurTask(uniform int n, const uniform uint8 input[], uniform uint8 out[]) {
  FOR_SHARE(y, n) {
    const uniform uint8* uniform rows[5];
    for (uniform int r = 0; r < 5; r++) rows[r] = input + clamp(y + r - 2, 0, n - 1) * n;
    // Only the two columns at each edge need clamping. The last vector overlaps the one before, so that none is masked.
    for (uniform int start = 2; start < n - 2; start += programCount) {
      const uniform int x = min(start, n - 2 - programCount);
      uint16 sum = 0;
      for (uniform int r = 0; r < 5; r++) {
        for (uniform int dx = -2; dx <= 2; dx++) sum += (rows[r] + x + dx)[programIndex];
      }
      out[y * n + x + programIndex] = sum / (uniform uint16)25;
    }
    for (uniform int edge = 0; edge < 4; edge++) {
      uniform int x = edge < 2 ? edge : n - 4 + edge, sum = 0;
      for (uniform int r = 0; r < 5; r++) {
        for (uniform int dx = -2; dx <= 2; dx++) sum += rows[r][clamp(x + dx, 0, n - 1)];
      }
      out[y * n + x] = sum / 25;
    }
  }
}

export void blur(uniform int n, const uniform uint8 input[], uniform uint8 out[]) {
  launch[TASKS] blurTask(n, input, out);
}

// One step of merging runs of `run` keys, between the lanes of a vector that are `distance` apart.
static inline uint32 exchangeLanes(uint32 key, bool rises, uniform int distance, uniform int run) {
  if (distance >= programCount || distance >= run) return key;
  uint32 other = shuffle((int)key, programIndex ^ distance);
  return select(((programIndex & distance) == 0) ^ rises, (int)max(key, other), (int)min(key, other));
}

static inline void mergeRuns(uint32 keys[], uniform int run) {
  const uniform int vectors = 256 / TARGET_WIDTH;
  for (uniform int distance = run / 2 / programCount; distance > 0; distance /= 2) {
    for (uniform int pair = 0; pair < vectors / 2; pair++) {
      const uniform int v = 2 * pair - (pair & (distance - 1));
      const uniform int flip = (v * programCount & run) == 0 ? 0 : distance;
      uint32 a = keys[v], b = keys[v + distance];
      keys[v + flip] = min(a, b);
      keys[v + distance - flip] = max(a, b);
    }
  }
  for (uniform int v = 0; v < vectors; v++) {
    bool rises = ((v * programCount + programIndex) & run) == 0;
    uint32 key = exchangeLanes(exchangeLanes(keys[v], rises, 16, run), rises, 8, run);
    keys[v] = exchangeLanes(exchangeLanes(exchangeLanes(key, rises, 4, run), rises, 2, run), rises, 1, run);
  }
}

static task void bitonicTask(const uniform uint32 input[], uniform uint32 out[], uniform int count) {
  FOR_SHARE(tile, count / 256) {
    uint32 keys[256 / TARGET_WIDTH];
    for (uniform int v = 0; v < 256 / TARGET_WIDTH; v++) keys[v] = input[256 * tile + v * programCount + programIndex];
#pragma unroll
    for (uniform int level = 1; level <= 8; level++) mergeRuns(keys, (uniform int)1 << level);
    for (uniform int v = 0; v < 256 / TARGET_WIDTH; v++) out[256 * tile + v * programCount + programIndex] = keys[v];
  }
}

export void bitonic(const uniform uint32 input[], uniform uint32 out[], uniform int count) {
  launch[TASKS] bitonicTask(input, out, count);
}
