# The step of .ci/run that builds for macOS.

# Compiles and links the C library and the extension for both kinds of Mac. Nothing can run them.
macos() {
  debian_packages llvm-19
  uv pip install -q --group macos
  conda_packages "$work/macos-python" --platform osx-arm64 --no-deps python=3.11
  ZIG=$(python -c 'import ziglang; print(ziglang.__path__[0])')/zig
  export ZIG ZIG_GLOBAL_CACHE_DIR=$work/zig ZIG_LOCAL_CACHE_DIR=$work/zig
  unset CMAKE_CXX_COMPILER_LAUNCHER # Zig has its own cache

  # These make libc++ as strict as MSVC's library: one header does not include another, and an
  # iterator is not a pointer.
  local flags=(-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_{ARRAY,STRING_VIEW})
  # The code is never run, so skip optimisation and forced inlining, which take most of the time.
  flags+=(-O0 -Dalways_inline=)
  for MACOS_ARCHITECTURE in aarch64 x86_64; do
    export MACOS_ARCHITECTURE
    build macos-$MACOS_ARCHITECTURE . --toolchain "$root/.ci/toolchains/macos.cmake" \
      -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="${flags[*]}" -DBUILD_SHARED_LIBS=ON \
      -DD3DFOOTPRINT_PYTHON=ON -DPython_INCLUDE_DIR="$work/macos-python/include/python3.11" \
      -Dpybind11_DIR="$(python -m pybind11 --cmakedir)"
    llvm-nm-19 "$builds/macos-$MACOS_ARCHITECTURE"/cpp/{libd3dfootprint.dylib,_core*.so} >"$scratch/macos-symbols"
    grep -q ' T _\?d3dfp_analyze' "$scratch/macos-symbols"
    # The extension's link leaves symbols for Python to supply. None may be ours or libc++'s.
    if grep ' U __Z' "$scratch/macos-symbols"; then false; fi
    if grep ' U .*d3dfp' "$scratch/macos-symbols"; then false; fi
  done
}
