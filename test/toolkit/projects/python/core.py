"""Compiles a kernel template and runs it with cuda.core, on a stream and in a graph."""

import numpy
from cuda.core import Device, LaunchConfig, LegacyPinnedMemoryResource, Program, ProgramOptions, launch

SOURCE = """
template <class Number>
__global__ void scale(Number* values, Number factor) { values[threadIdx.x] *= factor; }
"""

device = Device()
device.set_current()
stream = device.create_stream()
program = Program(SOURCE, code_type="c++", options=ProgramOptions(std="c++17", arch=f"sm_{device.arch}"))
kernel = program.compile("cubin", name_expressions=["scale<float>"]).get_kernel("scale<float>")

pinned = LegacyPinnedMemoryResource().allocate(16)
values = numpy.from_dlpack(pinned).view(numpy.float32)
values[:] = range(values.size)
memory = device.allocate(pinned.size, stream=stream)
config = LaunchConfig(grid=1, block=values.size)
memory.copy_from(pinned, stream=stream)
launch(stream, config, kernel, memory, numpy.float32(0.5))

builder = device.create_graph_builder().begin_building()
launch(builder, config, kernel, memory, numpy.float32(3))
builder.end_building().complete().launch(stream)

memory.copy_to(pinned, stream=stream)
stream.sync()
memory.close(stream)
print(values.tolist())
