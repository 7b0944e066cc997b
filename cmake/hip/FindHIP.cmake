# The older way to build HIP with CMake: `find_package(HIP)` as a module, then `hip_add_executable` and
# `hip_add_library`, which compile a target's HIP files with hipcc whatever the project's C++ compiler is.
find_package(hip CONFIG REQUIRED PATHS "${CMAKE_CURRENT_LIST_DIR}" NO_DEFAULT_PATH)
set(HIP_ROOT_DIR "${HIP_PACKAGE_PREFIX_DIR}")
set(HIP_VERSION_STRING "${HIP_VERSION}")
set(HIP_FOUND TRUE)

macro(hip_reset_flags)
  unset(HIP_HIPCC_FLAGS)
  unset(HIP_CLANG_FLAGS)
  unset(HIP_NVCC_FLAGS)
endmacro()

macro(hip_include_directories)
  list(APPEND _hip_include_directories ${ARGN})
endmacro()

# Left unset, this policy draws a warning for each file with Ninja.
cmake_policy(PUSH)
cmake_policy(SET CMP0116 NEW)

# Sets `result` to the sources, with an object in the place of each HIP file.
function(_hip_compile_sources result target)
  cmake_parse_arguments(given "" "" "HIPCC_OPTIONS;CLANG_OPTIONS;NVCC_OPTIONS" ${ARGN})
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  string(REPLACE ";" " " flags "${CMAKE_CXX_FLAGS_${build_type}};${HIP_HIPCC_FLAGS};${HIP_CLANG_FLAGS}")
  string(REPLACE ";" " " own_flags "${given_HIPCC_OPTIONS};${given_CLANG_OPTIONS}")
  separate_arguments(flags UNIX_COMMAND "${flags} ${own_flags}")
  foreach(folder IN LISTS _hip_include_directories)
    list(APPEND flags "-I${folder}")
  endforeach()
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")

  set(sources "")
  foreach(source IN LISTS given_UNPARSED_ARGUMENTS)
    get_source_file_property(is_hip "${source}" HIP_SOURCE_PROPERTY_FORMAT)
    if(NOT is_hip AND NOT source MATCHES "\\.(cu|hip)$")
      list(APPEND sources "${source}")
      continue()
    endif()
    get_filename_component(path "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME)
    string(MD5 digest "${path}")
    set(object "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}-${digest}-${name}.o")
    add_custom_command(OUTPUT "${object}" DEPENDS "${path}" DEPFILE "${object}.d" VERBATIM COMMAND_EXPAND_LISTS
      COMMAND "${HIP_HIPCC_EXECUTABLE}" -x hip -c "${path}" -o "${object}" -MD -MF "${object}.d" ${flags}
        "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>" "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>")
    list(APPEND sources "${object}")
  endforeach()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)

function(_hip_link_runtime target)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  # These leave the project free to use either form of target_link_libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES hip::host)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES hip::host)
endfunction()

function(hip_add_executable target)
  _hip_compile_sources(sources ${target} ${ARGN})
  add_executable(${target} ${sources})
  _hip_link_runtime(${target})
endfunction()

function(hip_add_library target)
  _hip_compile_sources(sources ${target} ${ARGN})
  add_library(${target} ${sources})
  _hip_link_runtime(${target})
endfunction()
