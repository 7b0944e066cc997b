import numpy
import pycuda.autoinit
from pycuda import driver, gpuarray
from pycuda.compiler import SourceModule

module = SourceModule("__global__ void scale(float* out, float by) { out[threadIdx.x] = threadIdx.x * by; }")
out = numpy.zeros(4, numpy.float32)
module.get_function("scale")(driver.Out(out), numpy.float32(1.5), block=(4, 1, 1))
print(out.tolist(), gpuarray.sum(gpuarray.to_gpu(out) * 2).get())
