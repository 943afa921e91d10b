cmake_minimum_required(VERSION 3.20)
project(cooker LANGUAGES C)

set(D3DFOOTPRINT_CHECKOUT "" CACHE PATH "Build the library from here, instead of finding it")
if(D3DFOOTPRINT_CHECKOUT)
  # Many engines turn these off for the whole build. The library still works.
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-fno-exceptions;-fno-rtti>")
  add_subdirectory("${D3DFOOTPRINT_CHECKOUT}" d3dfootprint)
else()
  find_package(d3dfootprint REQUIRED)
endif()

add_executable(cooker cooker.c)
set_target_properties(cooker PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(cooker PRIVATE d3dfootprint::d3dfootprint)
