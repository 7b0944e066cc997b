# What `find_package(hip)` gives, under the names that ROCm's own package uses.
get_filename_component(HIP_PACKAGE_PREFIX_DIR "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

set(HIP_PLATFORM amd)
set(HIP_COMPILER clang)
set(HIP_RUNTIME rocclr)
if(NOT HIP_CXX_COMPILER)
  set(HIP_CXX_COMPILER "${CMAKE_CXX_COMPILER}")
endif()
set(hip_INCLUDE_DIR "${HIP_PACKAGE_PREFIX_DIR}/include")
set(hip_INCLUDE_DIRS "${hip_INCLUDE_DIR}")
set(hip_LIB_INSTALL_DIR "${HIP_PACKAGE_PREFIX_DIR}/lib")
set(hip_BIN_INSTALL_DIR "${HIP_PACKAGE_PREFIX_DIR}/bin")
set(hip_HIPCC_EXECUTABLE "${hip_BIN_INSTALL_DIR}/hipcc")
set(hip_HIPCONFIG_EXECUTABLE "${hip_BIN_INSTALL_DIR}/hipconfig")
set(hip_LIBRARIES hip::host hip::device)
set(hip_LIBRARY ${hip_LIBRARIES})
foreach(_hip_name INCLUDE_DIR INCLUDE_DIRS LIB_INSTALL_DIR BIN_INSTALL_DIR HIPCC_EXECUTABLE HIPCONFIG_EXECUTABLE
                  LIBRARIES LIBRARY VERSION VERSION_MAJOR VERSION_MINOR VERSION_PATCH)
  set(HIP_${_hip_name} ${hip_${_hip_name}})
endforeach()

if(TARGET hip::host)
  return()
endif()

add_library(hip::amdhip64 UNKNOWN IMPORTED)
set_target_properties(hip::amdhip64 PROPERTIES
  IMPORTED_LOCATION "${hip_LIB_INSTALL_DIR}/libamdhip64.so"
  INTERFACE_INCLUDE_DIRECTORIES "${hip_INCLUDE_DIR}"
  INTERFACE_COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__=1)

# The host API, for any C or C++ compiler.
add_library(hip::host INTERFACE IMPORTED)
set_property(TARGET hip::host PROPERTY INTERFACE_LINK_LIBRARIES hip::amdhip64)

# Makes a target's C++ files HIP. The C++ compiler must then be the toolkit's hipcc or clang++.
add_library(hip::device INTERFACE IMPORTED)
set_property(TARGET hip::device PROPERTY INTERFACE_LINK_LIBRARIES hip::host)
set_property(TARGET hip::device PROPERTY INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:-xhip>")
foreach(_hip_target IN LISTS GPU_TARGETS AMDGPU_TARGETS)
  set_property(TARGET hip::device APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
    "$<$<COMPILE_LANGUAGE:CXX>:--offload-arch=${_hip_target}>")
endforeach()
