cmake_minimum_required(VERSION 3.20)
project(offline_device LANGUAGES CXX)

include(FetchContent)
# Give the folder of your copy.
FetchContent_Declare(d3dfootprint SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../..")
FetchContent_MakeAvailable(d3dfootprint)
add_executable(offline_device main.cpp)
target_link_libraries(offline_device PRIVATE d3dfootprint::d3dfootprint)

if(NOT WIN32) # Microsoft's DirectX-Headers give Linux a d3d12.h
  find_path(directx wsl/winadapter.h REQUIRED)
  target_include_directories(offline_device SYSTEM PRIVATE "${directx}/directx" "${directx}/wsl/stubs")
  target_compile_options(offline_device PRIVATE -include wsl/winadapter.h)
endif()
