# What `find_package(rocthrust)` gives. The toolkit's compilers find the headers by themselves.
find_package(hip CONFIG REQUIRED PATHS "${CMAKE_CURRENT_LIST_DIR}/../hip" NO_DEFAULT_PATH)

if(NOT TARGET roc::rocthrust)
  add_library(roc::rocthrust INTERFACE IMPORTED)
  set_property(TARGET roc::rocthrust PROPERTY INTERFACE_LINK_LIBRARIES hip::device)
endif()
