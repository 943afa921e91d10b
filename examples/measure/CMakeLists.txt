cmake_minimum_required(VERSION 3.20)
project(measure LANGUAGES CXX)

add_executable(measure measure.cpp)
target_compile_features(measure PRIVATE cxx_std_17)
target_compile_definitions(measure PRIVATE NOMINMAX WIDL_EXPLICIT_AGGREGATE_RETURNS)
if(WIN32)
  target_link_libraries(measure PRIVATE d3d12)
else()
  find_path(vkd3d_headers vkd3d_utils.h PATH_SUFFIXES vkd3d REQUIRED)
  target_include_directories(measure SYSTEM PRIVATE "${vkd3d_headers}")
  target_compile_options(measure PRIVATE -fpermissive)  # for vkd3d's headers
  target_link_libraries(measure PRIVATE vkd3d-utils)
endif()
