# What `find_package(hipcub)` gives. The toolkit's compilers find the headers by themselves.
find_package(hip CONFIG REQUIRED PATHS "${CMAKE_CURRENT_LIST_DIR}/../hip" NO_DEFAULT_PATH)

if(NOT TARGET hip::hipcub)
  add_library(hip::hipcub INTERFACE IMPORTED)
  set_property(TARGET hip::hipcub PROPERTY INTERFACE_LINK_LIBRARIES hip::device)
endif()
