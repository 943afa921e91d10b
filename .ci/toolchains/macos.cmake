# Builds for macOS with Zig, which brings Clang, libc++ and the system's C headers. Set the
# environment variable ZIG to the program, and MACOS_ARCHITECTURE to aarch64 or x86_64.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR $ENV{MACOS_ARCHITECTURE})
set(zig_options -target ${CMAKE_SYSTEM_PROCESSOR}-macos.13.3 -g0 -fno-sanitize=all)
set(CMAKE_C_COMPILER $ENV{ZIG} cc ${zig_options})
set(CMAKE_CXX_COMPILER $ENV{ZIG} c++ ${zig_options})

# Zig ignores the -bundle that CMake passes for a module, and would link a program.
set(CMAKE_MODULE_LINKER_FLAGS_INIT -shared)

# CMake insists on this tool, though only installing would use it.
set(CMAKE_INSTALL_NAME_TOOL false)
