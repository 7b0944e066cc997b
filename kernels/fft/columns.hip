// One pass of a Fourier transform: many short transforms, each done whole in shared memory.
//
// Each round of the walk is a *column*: the points of one short transform. A block copies a *tile* of neighbouring
// columns to shared memory, transforms them there in place, and copies them out. A thread's x is its column, so all the
// lanes of a warp do the same butterfly with the same twiddle factors, and exchange nothing. Threads that differ in y
// share out the butterflies of a column.
//
// The kernel computes its own twiddle factors, once for all of a block's tiles. So a plan keeps no tables on the
// device.
#include "butterflies.h"
#include "tile.h"

// What the columns of a pass have in common.
struct Pass {
  // The count of a column's points, and the strides between them.
  Axis points;
  // If it is not 0, point r of the column with the index k is first multiplied by exp(-2 pi i r k / combinedLength).
  long combinedLength;
  // About the square root of the count of points, and at most `spareRows`.
  int stretch;
  // The inverse transform is the forward one between two conjugations.
  bool isInverse;
  double scale;
};

// The radix of the stage that splits a transform of this length.
__device__ inline int radixFor(int length) {
  if (length % 2 == 0) return length % 8 == 0 && length != 16 ? 8 : length % 4 == 0 ? 4 : 2;
  int radix = 3;
  while (length % radix != 0) radix += 2;
  return radix;
}

template <class Real, int width>
struct Tile {
  using Number = Complex<Real>;

  const int length;
  Row<Real, width>* const rows;
  Row<Real, width>* const spare;
  // The powers of exp(-2 pi i / length).
  Number* const roots;
  // The row in which each point of the result ends up.
  int* const resultRows;

  __device__ Tile(const Pass& pass, void* shared)
      : length(pass.points.count),
        rows(static_cast<Row<Real, width>*>(shared)),
        spare(rows + length),
        roots(reinterpret_cast<Number*>(spare + spareRows)),
        resultRows(reinterpret_cast<int*>(roots + length)) {}

  __device__ void fillTables() {
    const int thread = threadIdx.y * blockDim.x + threadIdx.x, threads = blockDim.x * blockDim.y;
    for (int first = 0; first < length; first += threads) {
      const int power = first + thread;
      if (power < length) roots[power] = rootOfUnity<Real>(2.0 * power / length);
    }
    if (thread == 0) {
      // Each stage adds a digit to the point's number, and the same digit to the other end of the row's.
      resultRows[0] = 0;
      for (int span = length, known = 1; span > 1;) {
        const int radix = radixFor(span);
        span /= radix;
#pragma unroll 1
        for (int point = known; point < known * radix; point++) resultRows[point] = resultRows[point - known] + span;
        known *= radix;
      }
    }
  }

  __device__ void load(Columns<const Number> columns, Real sign) {
    transfer().load(columns, [&](int point, Number z) { rows[point].set({z.re, z.im * sign}); });
    if (threadIdx.x < columns.count) return;
    // A column that does not exist is still transformed, and stray subnormals in it would be slow.
#pragma unroll 1
    for (int point = threadIdx.y; point < length; point += blockDim.y) rows[point].set(0);
  }

  __device__ void store(Columns<Number> columns, Real scale, Real sign) const {
    transfer().store(columns, [&](int point) {
      const Number z = rows[resultRows[point]].get();
      return Number(z.re * scale, z.im * (scale * sign));
    });
  }

  __device__ Transfer<Real, width> transfer() const {
    return {reinterpret_cast<typename Transfer<Real, width>::Runs*>(spare), length};
  }

  // Multiplies point r by exp(-i pi r halfTurns). Each factor is the product of one for the start of a stretch of
  // points and one for the place within it, so only about twice the square root of the length are computed.
  __device__ void twiddle(double halfTurns, int stretch) {
    for (int step = threadIdx.y; step < stretch; step += blockDim.y)
      spare[step].set(rootOfUnity<Real>(step * halfTurns));
    __syncthreads();
    for (int first = threadIdx.y * stretch; first < length; first += blockDim.y * stretch) {
      const Number start = rootOfUnity<Real>(first * halfTurns);
#pragma unroll 1
      for (int step = 0; step < min(stretch, length - first); step++)
        rows[first + step].set(rows[first + step].get() * (start * spare[step].get()));
    }
  }

  // Splits each transform of `span` points into `radix` shorter ones, by decimation in frequency. It calls
  // `transform(points, step, turn)` for each butterfly, whose k-th result must be multiplied by `roots[k * turn]`.
  template <class Transform>
  __device__ void forEachButterfly(unsigned span, unsigned radix, Transform transform) {
    const unsigned step = span / radix, spans = length / span;
#pragma unroll 1
    for (unsigned index = threadIdx.y; index < spans * step; index += blockDim.y) {
      const unsigned offset = index % step;
      transform(rows + (index - offset) * radix + offset, int(step), int(offset * spans));
    }
  }

  template <int Radix>
  __device__ void stage(int span, Lookahead<Number> (&ahead)[2]) {
    forEachButterfly(span, Radix, [&](Row<Real, width>* points, long step, long turn) {
      // Two stages cover both.
      for (Lookahead<Number>& each : ahead) each.advance(Radix * width / 2);
      Number x[Radix];
#pragma unroll
      for (int k = 0; k < Radix; k++) x[k] = points[k * step].get();
      butterfly(x);
      if (turn != 0) {
#pragma unroll
        for (int k = 1; k < Radix; k++) x[k] *= roots[k * turn];
      }
#pragma unroll
      for (int k = 0; k < Radix; k++) points[k * step].set(x[k]);
    });
  }

  __device__ void oddStage(int span, int radix) {
    const int rootStep = length / radix;
    forEachButterfly(span, radix, [&](Row<Real, width>* points, int step, int turn) {
      oddButterfly<Real>(
          radix, [&](int k) { return points[k * step].get(); },
          [&](int k, Number z) { points[k * step].set(z * roots[k * turn]); },
          [&](int power) { return roots[power * rootStep]; });
    });
  }

  __device__ void transform(Lookahead<Number> (&ahead)[2]) {
    for (int span = length; span > 1;) {
      const int radix = radixFor(span);
      __syncthreads();
      if (radix == 8)
        stage<8>(span, ahead);
      else if (radix == 4)
        stage<4>(span, ahead);
      else if (radix == 2)
        stage<2>(span, ahead);
      else if (radix == 3)
        stage<3>(span, ahead);
      else if (radix == 5)
        stage<5>(span, ahead);
      else
        oddStage(span, radix);
      span /= radix;
    }
  }
};

// A block is `width` wide. The input and the output may be the same, if each column's points keep their places.
template <class Real, int width>
__global__ void transformColumns(Walk walk, Pass pass, const Complex<Real>* in, Complex<Real>* out) {
  extern __shared__ __align__(64) char shared[];
  Tile<Real, width> tile(pass, shared);
  tile.fillTables();
  const Real sign = pass.isInverse ? -1 : 1;
  Walker walker(walk);
  for (long group = walk.firstGroup(); group < walk.endGroup(); group++) {
    const Place start = walker.start();
    const Axis& across = walk.axes[0];
    const Columns<Complex<Real>> results{out + start.out, walker.groupWidth(), across.outStride, pass.points.outStride};
    const auto inputs = [&] {
      return Columns<const Complex<Real>>{in + walker.start().in, walker.groupWidth(), across.inStride,
                                          pass.points.inStride};
    };
    tile.load(inputs(), sign);
    if (pass.combinedLength != 0) tile.twiddle(2.0 * walker.index() / pass.combinedLength, pass.stretch);
    walker.advance();
    Lookahead<Complex<Real>> ahead[2] = {{results, tile.length}, {inputs(), tile.length}};
    tile.transform(ahead);
    __syncthreads();
    tile.store(results, pass.scale, sign);
    __syncthreads();
  }
}
