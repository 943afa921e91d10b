# What makes the C library usable by others: its interface and its CMake package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_library(d3dfootprint::d3dfootprint ALIAS d3dfootprint)
target_include_directories(d3dfootprint PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
set_target_properties(d3dfootprint PROPERTIES
  VERSION ${d3dfootprint_VERSION}
  SOVERSION ${d3dfootprint_VERSION_MAJOR})

# A suffix lets the Debug and Release libraries be installed side by side.
if(NOT DEFINED CMAKE_DEBUG_POSTFIX)
  set_target_properties(d3dfootprint PROPERTIES DEBUG_POSTFIX d)
endif()

if(NOT BUILD_SHARED_LIBS)
  # A project with only C enabled does not link the C++ runtime by itself.
  set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  # With -static, CMake lists a library by its full path instead of its name.
  list(TRANSFORM cxx_runtime REPLACE "^.*/lib([^/]+)\\.a$" "\\1")
  list(FILTER cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
  target_link_libraries(d3dfootprint INTERFACE ${cxx_runtime})
endif()

if(NOT D3DFOOTPRINT_INSTALL)
  return()
endif()
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/d3dfootprint")
install(TARGETS d3dfootprint EXPORT d3dfootprint)
install(FILES ${public_headers} TYPE INCLUDE)
install(DIRECTORY ../docs/ DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/d3dfootprint")
install(EXPORT d3dfootprint NAMESPACE d3dfootprint:: FILE d3dfootprint-targets.cmake
  DESTINATION "${package_folder}")
write_basic_package_version_file(d3dfootprint-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES
  c_api/d3dfootprint-config.cmake
  "${CMAKE_CURRENT_BINARY_DIR}/d3dfootprint-config-version.cmake"
  DESTINATION "${package_folder}")
