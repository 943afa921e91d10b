find_package(Threads REQUIRED)

function(d3dfootprint_configure target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE "${d3dfootprint_SOURCE_DIR}/cpp")
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON
    VISIBILITY_INLINES_HIDDEN ON)
  # Engines often turn exceptions off for the whole build. With them on inside, the C API can
  # report that memory ran out. It never lets one leave.
  if(MSVC)
    target_compile_options(${target} PRIVATE /EHsc /W3 /permissive-
      $<IF:$<CXX_COMPILER_ID:MSVC>,/constexpr:steps10000000,-Wno-bitwise-instead-of-logical>
      $<$<BOOL:${D3DFOOTPRINT_WARNINGS_AS_ERRORS}>:/WX>)
  else()
    # -Wno-restrict: GCC 12 wrongly reports overlap in any "literal" + std::string.
    target_compile_options(${target} PRIVATE -fexceptions -Wall -Wextra -Wshadow
      $<$<CONFIG:>:-O2>  # under a parent that sets no build type
      $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
      $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-bitwise-instead-of-logical -Wno-unknown-warning-option>
      $<$<BOOL:${D3DFOOTPRINT_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

# Compiles some of a target's sources as one file, which shortens a whole build. Set
# CMAKE_UNITY_BUILD to OFF to rebuild less after an edit.
function(d3dfootprint_join target group)
  if(CMAKE_UNITY_BUILD OR NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
  endif()
endfunction()

file(GLOB texture_sources CONFIGURE_DEPENDS readers/textures/*.cpp)
file(GLOB d3d9_sources CONFIGURE_DEPENDS d3d9/*.cpp)
file(GLOB d3d12_sources CONFIGURE_DEPENDS common/*.cpp d3d12/*.cpp d3d12/batch/*.cpp)
list(FILTER d3d12_sources EXCLUDE REGEX "kernel.cpp$")
add_library(d3dfootprint_core OBJECT ${d3d12_sources} ${d3d9_sources} ${texture_sources})
d3dfootprint_configure(d3dfootprint_core)
d3dfootprint_join(d3dfootprint_core d3d12 ${d3d12_sources})
d3dfootprint_join(d3dfootprint_core d3d9 ${d3d9_sources})
d3dfootprint_join(d3dfootprint_core textures ${texture_sources})
set(core_objects $<TARGET_OBJECTS:d3dfootprint_core>)

# Compiles the kernel for one instruction set. Each copy has its own namespace, and inlines all that
# it shares with other code, so that no other code can link to an AVX2 copy of a function.
function(d3dfootprint_add_kernel name)
  set(target d3dfootprint_kernel_${name})
  add_library(${target} OBJECT d3d12/batch/kernel.cpp d3d12/batch/row_kernel.cpp)
  d3dfootprint_configure(${target})
  target_compile_definitions(${target} PRIVATE D3DFP_TARGET=${name}
    $<$<NOT:$<STREQUAL:${name},reference>>:D3DFP_VECTORS>)
  # GCC's first scheduling pass spills vectors to memory, which costs a tenth of the speed.
  target_compile_options(${target} PRIVATE $<$<NOT:$<OR:$<BOOL:${MSVC}>,$<CONFIG:None>>>:-O3>
    $<$<CXX_COMPILER_ID:GNU>:-fno-schedule-insns> ${ARGN})
  string(TOUPPER ${name} upper_name)
  target_compile_definitions(d3dfootprint_core PRIVATE D3DFP_HAS_${upper_name})
  set(core_objects ${core_objects} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

# Ask the compiler for the architecture, which also works when cross-compiling. A universal macOS
# build fails both checks, and gets only the scalar reference kernel.
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("#if !defined(__x86_64__) && !defined(_M_X64)\n#error\n#endif\nint main() {}"
  D3DFOOTPRINT_X86_64)
check_cxx_source_compiles("#ifndef __aarch64__\n#error\n#endif\nint main() {}" D3DFOOTPRINT_ARM64)

d3dfootprint_add_kernel(reference)
if(D3DFOOTPRINT_ARM64 OR D3DFOOTPRINT_X86_64)
  d3dfootprint_add_kernel(baseline)
endif()
if(D3DFOOTPRINT_X86_64 AND MSVC)
  d3dfootprint_add_kernel(avx2 /arch:AVX2)
elseif(D3DFOOTPRINT_X86_64)
  d3dfootprint_add_kernel(avx2 -mavx2 -mbmi -mbmi2)
endif()

# The reader of apitrace dumps, which the Python package has and the C library does not.
file(GLOB reader_sources CONFIGURE_DEPENDS readers/apitrace/*.cpp)
add_library(d3dfootprint_readers OBJECT EXCLUDE_FROM_ALL ${reader_sources})
d3dfootprint_configure(d3dfootprint_readers)
d3dfootprint_join(d3dfootprint_readers apitrace ${reader_sources})
set(D3DFOOTPRINT_OBJECTS ${core_objects} $<TARGET_OBJECTS:d3dfootprint_readers> PARENT_SCOPE)

file(GLOB c_api_sources CONFIGURE_DEPENDS c_api/*.cpp)
file(GLOB public_headers CONFIGURE_DEPENDS include/*.h include/*.hpp)

# Adds a build of the C library. The other arguments go to add_library.
function(d3dfootprint_add_c_library target)
  add_library(${target} ${ARGN} ${c_api_sources} ${core_objects})
  d3dfootprint_configure(${target})
  d3dfootprint_join(${target} c_api ${c_api_sources})
  target_link_libraries(${target} PRIVATE Threads::Threads)
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL SHARED_LIBRARY)
    return()
  endif()
  target_compile_definitions(${target} PRIVATE D3DFP_BUILDING_SHARED INTERFACE D3DFP_SHARED)
  # Hidden visibility does not cover the standard library's templates.
  if(APPLE)
    target_link_options(${target} PRIVATE
      "LINKER:-exported_symbols_list,${CMAKE_CURRENT_SOURCE_DIR}/c_api/exports-macos.txt")
  elseif(NOT WIN32)
    target_link_options(${target} PRIVATE
      "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/c_api/exports.map")
  endif()
endfunction()

set(is_wheel OFF)
if(SKBUILD AND D3DFOOTPRINT_IS_TOP_LEVEL)
  set(is_wheel ON)
else()
  d3dfootprint_add_c_library(d3dfootprint)
  include(c_api/package.cmake)
endif()

if(is_wheel OR D3DFOOTPRINT_PYTHON)
  # A cross build has the target's headers, but cannot run its interpreter.
  if(is_wheel OR NOT CMAKE_CROSSCOMPILING)
    find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  else()
    find_package(Python REQUIRED COMPONENTS Development.Module)
    set(PYBIND11_USE_CROSSCOMPILING ON)
  endif()
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB binding_sources CONFIGURE_DEPENDS binding/*.cpp)
  pybind11_add_module(_core NO_EXTRAS
    ${binding_sources} $<TARGET_OBJECTS:d3dfootprint_readers> ${core_objects})
  d3dfootprint_configure(_core)
  list(FILTER binding_sources EXCLUDE REGEX "/d3d9.cpp$")  # its names clash with Direct3D 12's
  d3dfootprint_join(_core binding ${binding_sources})
  target_link_libraries(_core PRIVATE Threads::Threads)

  # The library that get_library() names. Its name has no version, since a wheel cannot hold links.
  d3dfootprint_add_c_library(d3dfootprint_packaged SHARED)
  set_target_properties(d3dfootprint_packaged PROPERTIES
    OUTPUT_NAME d3dfootprint
    DEBUG_POSTFIX ""
    ARCHIVE_OUTPUT_DIRECTORY packaged
    LIBRARY_OUTPUT_DIRECTORY packaged
    RUNTIME_OUTPUT_DIRECTORY packaged)
  if(WIN32) # MinGW would add "lib"
    set_target_properties(d3dfootprint_packaged PROPERTIES PREFIX "")
  endif()
endif()
if(is_wheel)
  install(TARGETS _core DESTINATION d3dfootprint)
  install(TARGETS d3dfootprint_packaged DESTINATION d3dfootprint/lib)
  install(FILES ${public_headers} DESTINATION d3dfootprint/include)
endif()
