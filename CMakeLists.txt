cmake_minimum_required(VERSION 3.20)

# The C header has the version, so that a build without CMake knows it too.
file(STRINGS cpp/include/d3dfootprint.h version_line REGEX "^#define D3DFP_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(d3dfootprint VERSION ${version} LANGUAGES CXX)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" D3DFOOTPRINT_IS_TOP_LEVEL)
if(D3DFOOTPRINT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

option(D3DFOOTPRINT_WARNINGS_AS_ERRORS "Stop the build at a warning" OFF)
option(D3DFOOTPRINT_INSTALL "Install the library and its package" ${D3DFOOTPRINT_IS_TOP_LEVEL})
option(D3DFOOTPRINT_PYTHON "Also build the Python extension, without pip" OFF)
option(D3DFOOTPRINT_TESTS "Build the native tests" OFF)

add_subdirectory(cpp)
if(D3DFOOTPRINT_TESTS)
  enable_testing()
  add_subdirectory(tests/native)
endif()
