// The one kind of operand that the BLAS kernels take. src/libraries/blas/matrix.ts explains its fields.
#pragma once

#include "../numbers.h"
#include "../prefetch.h"

enum class Form : int { full, banded, unitDiagonal, symmetric, hermitian };

template <class Number>
constexpr Stored storedOf = isSame<Number, float>             ? Stored::f32
                            : isSame<Number, double>          ? Stored::f64
                            : isSame<Number, Complex<float>>  ? Stored::cf32
                            : isSame<Number, Complex<double>> ? Stored::cf64
                                                              : Stored::i32;

struct Matrix {
  void* address;
  long rows, columns, count;
  long offset, rowStride, columnStride, batchStride;
  long firstRow, firstColumn, below, above;
  int rowCurve, columnCurve;
  Stored stored;
  Form form;
  bool isList, isConjugated;

  // One matrix of the batch. The other functions must be called on what this returns.
  __device__ Matrix member(long index) const {
    // `address` is read once, before the choice. Otherwise LLVM chooses which place to read, the copy has to stay in
    // memory, and the CPU device no longer sees that all threads have the same pointer.
    void* const given = address;
    Matrix one = *this;
    one.address = isList ? static_cast<void* const*>(given)[index] : given;
    one.offset += isList ? 0 : index * batchStride;
    return one;
  }

  // As `member`. Unless it `mayBeNarrow`, the matrix must hold `Number`s, and no code is compiled for other types.
  template <class Number, bool mayBeNarrow>
  __device__ Matrix member(long index) const {
    Matrix one = member(index);
    if (!mayBeNarrow) one.stored = storedOf<Number>;
    return one;
  }

  // Whether each column lies in one run of memory. Kernels spread their threads over rows, so this is the fast case.
  __device__ bool hasRuns() const { return form == Form::full && rowStride == 1; }

  // Whether its columns can be used as plain arrays, by way of `column`.
  template <class Number>
  __device__ bool isPlain() const {
    return hasRuns() && stored == storedOf<Number> && !(isComplex<Number> && isConjugated);
  }

  template <class Number>
  __device__ Number* column(long index) const {
    return static_cast<Number*>(address) + offset + index * columnStride;
  }

  // Whether the element is in memory, and is not implied by the form.
  __device__ bool holds(long row, long column) const { return isInBand(row + firstRow, column + firstColumn); }

  // For a matrix that `hasRuns`.
  template <class Number>
  __device__ Number loadFromRun(long row, long column) const {
    return conjugate(loadAs<Number>(address, offset + column * columnStride + row, stored), isConjugated);
  }

  // For any matrix. On the CPU device this is several times slower than `loadFromRun`, and `load` chooses between them.
  template <class Number>
  __device__ Number loadAnyhow(long row, long column) const {
    row += firstRow, column += firstColumn;
    if (form == Form::unitDiagonal && row == column) return 1;
    const bool isMirrored = form >= Form::symmetric && !isInBand(row, column);
    const long storedRow = isMirrored ? column : row, storedColumn = isMirrored ? row : column;
    if (!isInBand(storedRow, storedColumn)) return 0;
    const Number value = loadAs<Number>(address, indexOf(storedRow, storedColumn), stored);
    if (form == Form::hermitian && row == column) return realPart(value);
    return conjugate(value, isConjugated != (form == Form::hermitian && isMirrored));
  }

  template <class Number>
  __device__ Number load(long row, long column) const {
    return hasRuns() ? loadFromRun<Number>(row, column) : loadAnyhow<Number>(row, column);
  }

  // For an element that the matrix `holds`.
  template <class Number>
  __device__ void storeAnyhow(long row, long column, Number value) const {
    row += firstRow, column += firstColumn;
    if (form == Form::hermitian && row == column) value = realPart(value);
    storeAs(address, indexOf(row, column), stored, conjugate(value, isConjugated));
  }

  template <class Number>
  __device__ void store(long row, long column, Number value) const {
    if (hasRuns())
      storeAs(address, offset + column * columnStride + row, stored, conjugate(value, isConjugated));
    else
      storeAnyhow(row, column, value);
  }

  __device__ bool isInBand(long row, long column) const {
    return form == Form::full || (row - column <= below && column - row <= above);
  }

  __device__ long indexOf(long row, long column) const {
    const long index = offset + row * rowStride + column * columnStride;
    if (rowCurve == 0 && columnCurve == 0) return index;
    return index + (rowCurve * row * (row + 1) + columnCurve * column * (column + 1)) / 2;
  }
};

// A factor of one changes nothing, though a complex product would make NaN of an infinity.
template <class Number>
__device__ Number scaled(Number factor, Number value) {
  return isComplex<Number> && factor == Number(1) ? value : factor * value;
}

__device__ inline long least(long a, long b) { return a < b ? a : b; }
__device__ inline long most(long a, long b) { return a > b ? a : b; }
