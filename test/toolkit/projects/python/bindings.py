"""Compiles a kernel with NVRTC and runs it, through the driver API of cuda.bindings."""

import numpy
from cuda.bindings import driver, nvrtc

SOURCE = b"""
extern "C" __global__ void scale(float* values, float factor) { values[threadIdx.x] *= factor; }
"""


def checked(result):
    status, *values = result
    assert status == 0, status
    return values[0] if values else None


# NVRTC comes before any call of the driver, so nothing else has loaded a library yet.
program = checked(nvrtc.nvrtcCreateProgram(SOURCE, b"scale.cu", 0, [], []))
checked(nvrtc.nvrtcCompileProgram(program, 1, [b"--gpu-architecture=compute_80"]))
ptx = b" " * checked(nvrtc.nvrtcGetPTXSize(program))
checked(nvrtc.nvrtcGetPTX(program, ptx))

checked(driver.cuInit(0))
context = checked(driver.cuCtxCreate(None, 0, checked(driver.cuDeviceGet(0))))
module = checked(driver.cuModuleLoadData(ptx))
kernel = checked(driver.cuModuleGetFunction(module, b"scale"))
stream = checked(driver.cuStreamCreate(0))

values = numpy.arange(4, dtype=numpy.float32)
memory = checked(driver.cuMemAlloc(values.nbytes))
arguments = [numpy.array([int(memory)], dtype=numpy.uint64), numpy.array([1.5], dtype=numpy.float32)]
addresses = numpy.array([each.ctypes.data for each in arguments], dtype=numpy.uint64)
checked(driver.cuMemcpyHtoDAsync(memory, values.ctypes.data, values.nbytes, stream))
checked(driver.cuLaunchKernel(kernel, 1, 1, 1, values.size, 1, 1, 0, stream, addresses.ctypes.data, 0))
checked(driver.cuMemcpyDtoHAsync(values.ctypes.data, memory, values.nbytes, stream))
checked(driver.cuStreamSynchronize(stream))
checked(driver.cuCtxDestroy(context))
print(values.tolist())
