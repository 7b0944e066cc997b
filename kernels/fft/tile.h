// A tile of columns in shared memory, and its way to and from global memory.
#pragma once

#include "../prefetch.h"
#include "walk.h"

// A point of each of a tile's columns. There are `width` of those, and a block is as wide.
template <class Real, int width>
struct Row {
  Real re[width], im[width];

  __device__ Complex<Real> get() const { return {re[threadIdx.x], im[threadIdx.x]}; }
  __device__ void set(Complex<Real> z) { re[threadIdx.x] = z.re, im[threadIdx.x] = z.im; }
};

// How many rows' worth of shared memory a tile has for passing use. src/libraries/fft/steps.ts has the same number.
constexpr int spareRows = 64;

// Where a tile's columns are in global memory. Each thread has the same values.
template <class Number>
struct Columns {
  Number* first;
  long count, columnStride, pointStride;
};

// Brings a tile's worth of global memory into the cache bit by bit, so that the wait for it passes among the
// butterflies. It does so only if the columns lie one after another. Far apart, they would evict each other.
template <class Number>
struct Lookahead {
  const Number* next;
  const Number* end;

  template <class Element>
  __device__ Lookahead(Columns<Element> columns, int length) : next(columns.first), end(next) {
    if (columns.pointStride == 1 && columns.columnStride <= length + 1) end += columns.count * length;
  }

  __device__ void advance(int count) {
    if (next >= end) return;
    prefetch(next, count);
    next += count;
  }
};

// Moves points between global memory and the threads of their columns.
//
// If the points of a column lie side by side, a thread that went through its own would make a gather or a scatter of
// every access. So those go through the spare rows, in *runs* of `width` parts: a row of threads copies each run as one
// vector, and there each thread has its run at a fixed distance from its neighbour's.
template <class Real, int width>
struct Transfer {
  using Number = Complex<Real>;
  static constexpr int runLength = width / 2;

  // A run of each column.
  struct alignas(64) Runs {
    Real parts[width][width];
  };

  Runs* const spare;
  const int length;

  // Calls `take(point, value)` for each point of the thread's column, if that exists.
  template <class Take>
  __device__ void load(Columns<const Number> columns, Take take) const {
    const bool exists = threadIdx.x < columns.count;
    const int inRuns = pointsInRuns(columns);
    const auto takeRun = [&](int first, const Real* run) {
      Real parts[width];
#pragma unroll
      for (int part = 0; part < width; part++) parts[part] = run[part];
#pragma unroll
      for (int at = 0; at < runLength; at++) take(first + at, {parts[2 * at], parts[2 * at + 1]});
    };
    const int moved = moveDirectly<const Real>(columns, inRuns, takeRun);
    for (int first = moved; first < inRuns; first += spareRows) {
      const int runs = min(spareRows, inRuns - first) / runLength;
      forEachRun(columns, first, runs, [](const Number* global, Real* shared) {
        shared[threadIdx.x] = reinterpret_cast<const Real*>(global)[threadIdx.x];
      });
      __syncthreads();
#pragma unroll 1
      for (int run = threadIdx.y; run < runs && exists; run += blockDim.y)
        takeRun(first + run * runLength, spare[run].parts[threadIdx.x]);
      __syncthreads();
    }
    forEachOtherPoint(columns, inRuns, [&](int point, const Number* global) { take(point, *global); });
  }

  // Stores `give(point)` for each point of the thread's column, if that exists.
  template <class Give>
  __device__ void store(Columns<Number> columns, Give give) const {
    const int inRuns = pointsInRuns(columns);
    const auto giveRun = [&](int first, Real* run) {
      Number points[runLength];
#pragma unroll
      for (int at = 0; at < runLength; at++) points[at] = give(first + at);
#pragma unroll
      for (int at = 0; at < runLength; at++) run[2 * at] = points[at].re, run[2 * at + 1] = points[at].im;
    };
    const int moved = moveDirectly<Real>(columns, inRuns, giveRun);
    for (int first = moved; first < inRuns; first += spareRows) {
      const int runs = min(spareRows, inRuns - first) / runLength;
#pragma unroll 1
      for (int run = threadIdx.y; run < runs; run += blockDim.y)
        giveRun(first + run * runLength, spare[run].parts[threadIdx.x]);
      __syncthreads();
      forEachRun(columns, first, runs, [](Number* global, const Real* shared) {
        reinterpret_cast<Real*>(global)[threadIdx.x] = shared[threadIdx.x];
      });
      __syncthreads();
    }
    forEachOtherPoint(columns, inRuns, [&](int point, Number* global) { *global = give(point); });
  }

 private:
  // On the CPU, where a block is one row of threads, a whole tile needs no spare rows: each thread's run is one wide
  // access. Returns how many points were moved.
  template <class Part, class Element, class Move>
  __device__ int moveDirectly(Columns<Element> columns, int points, Move move) const {
#ifdef HIPTS_CPU
    if (columns.count < width || blockDim.y > 1) return 0;
    Part* run = reinterpret_cast<Part*>(columns.first + threadIdx.x * columns.columnStride);
#pragma unroll 1
    for (int first = 0; first < points; first += runLength, run += width) move(first, run);
    return points;
#else
    return 0;
#endif
  }

  template <class Element>
  __device__ int pointsInRuns(Columns<Element> columns) const {
    return columns.pointStride == 1 ? length / runLength * runLength : 0;
  }

  template <class Element, class Copy>
  __device__ void forEachRun(Columns<Element> columns, int firstPoint, int runs, Copy copy) const {
#pragma unroll 1
    for (long column = threadIdx.y; column < columns.count; column += blockDim.y) {
      Element* const start = columns.first + column * columns.columnStride + firstPoint;
#pragma unroll 1
      for (long run = 0; run < runs; run++) copy(start + run * runLength, spare[run].parts[column]);
    }
  }

  template <class Element, class Move>
  __device__ void forEachOtherPoint(Columns<Element> columns, int firstPoint, Move move) const {
    if (threadIdx.x >= columns.count) return;
    const auto from = [&](Element* column) {
#pragma unroll 1
      for (int point = firstPoint + threadIdx.y; point < length; point += blockDim.y) {
        // The next tile's columns mostly lie beside these.
        prefetch(columns.first + point * columns.pointStride + width, 1);
        move(point, column + point * columns.pointStride);
      }
    };
    // The usual case has a loop of its own, in which the compiler knows that neighbouring lanes touch neighbouring
    // points.
    if (columns.columnStride == 1)
      from(columns.first + threadIdx.x);
    else
      from(columns.first + threadIdx.x * columns.columnStride);
  }
};
