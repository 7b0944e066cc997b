"""Builds an extension module as most projects do: nvcc compiles the .cu file, and Python's own command links it."""

import os
import subprocess
import sysconfig

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CUDA_HOME = os.environ["CUDA_HOME"]


class BuildWithNvcc(build_ext):
    def build_extension(self, extension):
        nvcc = os.path.join(CUDA_HOME, "bin", "nvcc")
        headers = sysconfig.get_path("include")
        subprocess.check_call([nvcc, "-c", "-Xcompiler", "-fPIC", "-I", headers, "squares.cu"])
        super().build_extension(extension)


squares = Extension(
    "squares",
    sources=[],
    extra_objects=["squares.o"],
    language="c++",
    libraries=["cudart"],
    library_dirs=[os.path.join(CUDA_HOME, "lib64")],
)
setup(name="squares", version="1", ext_modules=[squares], cmdclass={"build_ext": BuildWithNvcc})
