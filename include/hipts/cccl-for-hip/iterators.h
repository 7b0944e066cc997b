// hipCUB's iterators. CUB dropped its own in version 3, in favour of Thrust's.
#pragma once

#include "hipcub.h"

#if CUB_VERSION < 300000
#include <cub/iterator/constant_input_iterator.cuh>
#include <cub/iterator/counting_input_iterator.cuh>
#include <cub/iterator/discard_output_iterator.cuh>
#include <cub/iterator/transform_input_iterator.cuh>
#else
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace hipcub {
template <class Value, class Offset = ptrdiff_t>
using ConstantInputIterator = ::thrust::constant_iterator<Value>;
template <class Value, class Offset = ptrdiff_t>
using CountingInputIterator = ::thrust::counting_iterator<Value>;
template <class Offset = ptrdiff_t>
using DiscardOutputIterator = ::thrust::discard_iterator<>;
template <class Value, class Conversion, class Input, class Offset = ptrdiff_t>
using TransformInputIterator = ::thrust::transform_iterator<Conversion, Input, Value, Value>;
}  // namespace hipcub
#endif
