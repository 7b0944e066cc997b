cmake_minimum_required(VERSION 3.24)
project(example CXX)
list(APPEND CMAKE_MODULE_PATH "$ENV{ROCM_PATH}/lib/cmake/hip")
find_package(HIP REQUIRED)
message(STATUS "Found: ${HIP_VERSION}")

hip_add_executable(main ../sources/main.cpp ../sources/whole.cu HIPCC_OPTIONS -std=c++17)
