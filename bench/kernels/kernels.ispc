// The workloads of kernels.hip, in ISPC.
#include "multiply.isph"
#include "tasks.isph"

static task void saxpyTask(uniform int n, uniform float a, const uniform float x[], uniform float y[]) {
  foreach (i = SHARE(n)) y[i] = a * x[i] + y[i];
}

export void saxpy(uniform int n, uniform float a, const uniform float x[], uniform float y[]) {
  launch[TASKS] saxpyTask(n, a, x, y);
}

static task void reduceTask(uniform int n, const uniform float input[], uniform float out[]) {
  FOR_SHARE(run, n / 256) {
    const uniform float* uniform values = input + 256 * run;
    float sum = 0;
    foreach (i = 0 ... 128) sum += values[i] + values[i + 128];
    out[run] = reduce_add(sum);
  }
}

export void reduce(uniform int n, const uniform float input[], uniform float out[]) {
  launch[TASKS] reduceTask(n, input, out);
}

export void matmul(uniform int n, const uniform float A[], const uniform float B[], uniform float C[]) {
  launch[n / PANEL] multiplyPanel(n, 1, A, B, C);
}

static task void stencilTask(uniform int n, const uniform float input[], uniform float out[]) {
  FOR_SHARE(y, n) {
    if (y == 0 || y == n - 1) continue;
    foreach (i = y * n + 1 ... y * n + n - 1) {
      out[i] = 0.2f * (input[i] + input[i - 1] + input[i + 1] + input[i - n] + input[i + n]);
    }
  }
}

export void stencil(uniform int n, const uniform float input[], uniform float out[]) {
  launch[TASKS] stencilTask(n, input, out);
}

static task void mandelTask(uniform int n, uniform int maxit, uniform int out[]) {
  FOR_SHARE(y, n) {
    foreach (x = 0 ... n) {
      float cr = -2.f + 3.f * x / n, ci = -1.5f + 3.f * y / n, zr = 0, zi = 0;
      int it = 0;
      // A point that has escaped never returns, so it may go on being iterated, and the arithmetic needs no mask.
      for (uniform int step = 0; step < maxit; step++) {
        bool inside = zr * zr + zi * zi < 4.f;
        if (none(inside)) break;
        float t = zr * zr - zi * zi + cr;
        zi = 2.f * zr * zi + ci;
        zr = t;
        it -= sign_extend(inside);
      }
      out[y * n + x] = it;
    }
  }
}

export void mandel(uniform int n, uniform int maxit, uniform int out[]) { launch[TASKS] mandelTask(n, maxit, out); }

// Scalar code, since a gather and a scatter for each element are slower.
static task void histTask(uniform int n, const uniform uint32 input[], uniform uint32 bins[]) {
  uniform uint32 counts[4][256];
  memset(counts, 0, sizeof(uniform uint32) * 4 * 256);
  FOR_SHARE(i, n / 4) {
    const uniform uint32* uniform values = input + 4 * i;
    for (uniform int part = 0; part < 4; part++) counts[part][values[part]]++;
  }
  for (uniform int bin = 0; bin < 256; bin++) {
    atomic_add_global(&bins[bin], counts[0][bin] + counts[1][bin] + counts[2][bin] + counts[3][bin]);
  }
}

export void hist(uniform int n, const uniform uint32 input[], uniform uint32 bins[]) {
  launch[TASKS / 4] histTask(n, input, bins);
}

static inline float cnd(float d) {
  float k = 1.f / (1.f + 0.2316419f * abs(d));
  float c = 0.39894228f * exp(-0.5f * d * d) *
            (k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f)))));
  return select(d > 0, 1.f - c, c);
}

static task void bsTask(uniform int n, const uniform float S[], const uniform float X[], const uniform float T[],
                        uniform float call[], uniform float put[]) {
  foreach (i = SHARE(n)) {
    float s = S[i], x = X[i], t = T[i];
    float q = sqrt(t);
    float d1 = (log(s / x) + (0.02f + 0.5f * 0.3f * 0.3f) * t) / (0.3f * q);
    float d2 = d1 - 0.3f * q;
    float c1 = cnd(d1), c2 = cnd(d2), e = x * exp(-0.02f * t);
    call[i] = s * c1 - e * c2;
    put[i] = e * (1.f - c2) - s * (1.f - c1);
  }
}

export void bs(uniform int n, const uniform float S[], const uniform float X[], const uniform float T[],
               uniform float call[], uniform float put[]) {
  launch[TASKS] bsTask(n, S, X, T, call, put);
}

static task void nbodyTask(uniform int n, const uniform float p[], uniform float a[]) {
  foreach (i = SHARE(n)) {
    float x = p[4 * i], y = p[4 * i + 1], z = p[4 * i + 2], ax = 0, ay = 0, az = 0;
    for (const uniform float* uniform other = p; other < p + 4 * n; other += 4) {
      float dx = other[0] - x, dy = other[1] - y, dz = other[2] - z;
      float r = rsqrt(0.01f + dx * dx + dy * dy + dz * dz);
      float s = other[3] * r * r * r;
      ax += dx * s;
      ay += dy * s;
      az += dz * s;
    }
    a[i] = ax;
    a[n + i] = ay;
    a[2 * n + i] = az;
  }
}

export void nbody(uniform int n, const uniform float p[], uniform float a[]) { launch[TASKS] nbodyTask(n, p, a); }
