cmake_minimum_required(VERSION 3.24)
project(example CXX)
find_package(CUDA REQUIRED)
message(STATUS "Found: ${CUDA_VERSION}")

set(CUDA_SEPARABLE_COMPILATION ON)
cuda_add_executable(main ../sources/main.cpp ../sources/triple.cu ../sources/kernel.cu OPTIONS -arch=sm_75)
