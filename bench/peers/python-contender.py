"""The Python contenders of the GPU rows. The argument is "CuPy" or "cuda.core"; the questions are the C++ one's."""

import statistics
import sys
import time
from pathlib import Path

import cupy
import numpy

SOURCE = (Path(__file__).parent / "../kernels/launches.hip").read_text()
NAMES = ["storeSum", "storeSumAgain", "storeSumOnceMore"]
SCALE = numpy.float32(3)
INDICES = list(numpy.arange(10_000, dtype=numpy.int32))
out = cupy.zeros(len(INDICES), cupy.int32)
cupy.cuda.Device().synchronize()
base = numpy.int32(0)


def cupy_loop():
    kernels = [cupy.RawKernel(SOURCE, name) for name in NAMES]
    stream = cupy.cuda.Stream(non_blocking=True).use()

    def loop(count, kinds):
        stride = len(INDICES) // count
        for index in range(count):
            kernels[index % kinds]((1,), (1,), (out, INDICES[index * stride], base, SCALE))
        stream.synchronize()

    return loop


def core_loop():
    from cuda.core import Device, LaunchConfig, Program, ProgramOptions, launch

    device = Device()
    device.set_current()
    module = Program(SOURCE, "c++", ProgramOptions(arch=f"sm_{device.arch}")).compile("cubin")
    kernels = [module.get_kernel(name) for name in NAMES]
    stream, config, address = device.create_stream(), LaunchConfig(grid=1, block=1), out.data.ptr

    def loop(count, kinds):
        stride = len(INDICES) // count
        for index in range(count):
            launch(stream, config, kernels[index % kinds], address, INDICES[index * stride], base, SCALE)
        stream.sync()

    return loop


def seconds_of(work, *args):
    start = time.perf_counter()
    work(*args)
    return time.perf_counter() - start


def burst(count, repeats, kinds):
    global base
    times = []
    for _ in range(repeats):
        base += numpy.int32(1)
        times.append(seconds_of(launch_loop, count, kinds))
    places = numpy.arange(count) * (len(INDICES) // count)
    assert (out.get()[places] == base + 3 * places).all()
    return statistics.median(times) * 1e6 / count


def copy_rates(size):
    source, target = numpy.full(size, 7, numpy.uint8), numpy.full(size, 1, numpy.uint8)
    device = cupy.empty(size, cupy.uint8)
    upload = seconds_of(lambda: (device.set(source), cupy.cuda.get_current_stream().synchronize()))
    download = seconds_of(lambda: device.get(out=target))
    assert (source == target).all()
    return size / upload / 1e9, size / download / 1e9


launch_loop = {"CuPy": cupy_loop, "cuda.core": core_loop}[sys.argv[1]]()
answers = {
    "burst": burst,
    "upload": lambda size: copy_rates(size)[0],
    "download": lambda size: copy_rates(size)[1],
}
for line in sys.stdin:
    question, *numbers = line.split()
    print(answers[question](*map(int, numbers)), flush=True)
