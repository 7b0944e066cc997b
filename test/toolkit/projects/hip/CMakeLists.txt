cmake_minimum_required(VERSION 3.24)
project(example CXX HIP)
find_package(hip 6 REQUIRED)
message(STATUS "Found: ${CMAKE_HIP_COMPILER_ID} ${hip_VERSION} ${CMAKE_HIP_ARCHITECTURES}")

set_source_files_properties(../sources/whole.cu PROPERTIES LANGUAGE HIP)
add_library(parts SHARED ../sources/whole.cu)
add_executable(main ../sources/main.cpp)
target_link_libraries(main parts hip::host)
