# Sourced by .ci/run: the checks of the C++ core and the C library, and their examples.

# build NAME SOURCE_FOLDER CMAKE_OPTIONS...
build() {
  cmake -S "$2" -B "$work/$1" -GNinja -DD3DFOOTPRINT_WARNINGS_AS_ERRORS=ON \
    "${@:3}" >/dev/null
  cmake --build "$work/$1" -- --quiet
}

run_cooker() {
  "$work/$1/cooker" examples/content/props/crate_color.dds "$work/requests.bin" 49152 >"$work/cooker.txt"
  sed -n '/^[0-9]*x[0-9]* BC/p; /^subresources /p' docs/c-api.md | diff - "$work/cooker.txt"
}

libraries() {
  for shared in OFF ON; do
    build "lib-$shared" . -DBUILD_SHARED_LIBS=$shared -DD3DFOOTPRINT_TESTS=ON -DD3DFOOTPRINT_DEVICE_TEST=$shared
    ctest --test-dir "$work/lib-$shared" --output-on-failure
    cmake --install "$work/lib-$shared" --prefix "$work/installed-$shared" >/dev/null
    build "found-$shared" examples/cooker -DCMAKE_PREFIX_PATH="$work/installed-$shared"
    run_cooker "found-$shared"
  done
  build subdirectory examples/cooker -DD3DFOOTPRINT_CHECKOUT="$root"
  run_cooker subdirectory
  # The library exports what the header declares, and nothing else.
  diff <(nm -D --defined-only --format=just-symbols "$work/lib-ON/cpp/libd3dfootprint.so" | sort) \
    <(grep -oP '^D3DFP_API [^(]*\K\bd3dfp9?_\w+(?=\()' cpp/include/d3dfootprint.h | sort)
}

# vkd3d's sizes are a software driver's, so this checks the way from a dump to a fit, not a model.
measure() {
  python -m pip install -q .
  build measure examples/measure
  python -c "import d3dfootprint as fp; fp.load('examples/level.csv').descs.tofile('$work/level.bin')"
  "$work/measure/measure" "$work/level.bin" RESOURCE_DESC1 >"$work/sizes.csv"
  [ "$(wc -l <"$work/sizes.csv")" = "$(wc -l <examples/level.csv)" ]
  d3dfootprint measured "$work/sizes.csv" | grep amd-rdna3
}

sanitizers() {
  local flags="-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
  local common=(-DD3DFOOTPRINT_TESTS=ON -DD3DFOOTPRINT_WARNINGS_AS_ERRORS=OFF -DCMAKE_BUILD_TYPE=None)
  build address . "${common[@]}" -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="-O1 -g1 $flags -D_GLIBCXX_ASSERTIONS"
  # GCC 12's sanitizers cannot start under the widest address randomisation of newer kernels.
  local plainly=(setarch -R)
  setarch -R true 2>/dev/null || plainly=()
  "${plainly[@]}" ctest --test-dir "$work/address" --output-on-failure
  build thread . "${common[@]}" -DCMAKE_C_FLAGS=-fsanitize=thread -DCMAKE_CXX_FLAGS="-O1 -g1 -fsanitize=thread"
  "${plainly[@]}" "$work/thread/tests/native/targets_test" 100000
}

# Every target of both architectures must give one checksum, over the conformance descriptors and
# 400,000 random ones, under each GPU.
other_architecture() {
  python -m pip install -q .
  python .ci/export_conformance.py "$work/conformance.bin"
  build lib-OFF . -DD3DFOOTPRINT_TESTS=ON
  build foreign . -DD3DFOOTPRINT_TESTS=ON -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=$foreign \
    -DCMAKE_C_COMPILER=$foreign-linux-gnu-gcc -DCMAKE_CXX_COMPILER=$foreign-linux-gnu-g++

  # emulate ARCHITECTURE PROCESSOR
  emulate() {
    local folder=lib-OFF libraries=/
    if [ "$1" = $foreign ]; then folder=foreign libraries=/usr/$foreign-linux-gnu; fi
    "qemu-$1" -cpu "$2" -L $libraries "$work/$folder/tests/native/targets_test" 400000 "$work/conformance.bin"
  }
  local here
  here=$("$work/lib-OFF/tests/native/targets_test" 400000 "$work/conformance.bin")
  echo "here: $here"
  for run in "x86_64 max avx2" "x86_64 Nehalem baseline" "aarch64 cortex-a72 neon"; do
    set -- $run
    if [ "$1" = $foreign ] || [ "$2" = Nehalem ]; then
      emulate "$1" "$2" | tee /dev/stderr | grep -x "$3 ${here#* }" >/dev/null
    fi
  done

  # The linker could give any caller the AVX2 copy of a shared function, on any processor.
  local x86_build=lib-OFF
  [ $foreign = aarch64 ] || x86_build=foreign
  x86_64-linux-gnu-nm -C --defined-only --extern-only \
    "$work/$x86_build"/cpp/CMakeFiles/d3dfootprint_kernel_avx2.dir/d3d12/batch/*.o >"$work/symbols"
  grep -q 'd3dfp::avx2::' "$work/symbols"
  if grep ' [TW] ' "$work/symbols" | grep -v 'd3dfp::avx2::'; then false; fi
}

# Compiled and linked only: nothing here runs Windows programs.
windows() {
  for shared in OFF ON; do
    build "windows-$shared" examples/cooker -DD3DFOOTPRINT_CHECKOUT="$root" -DBUILD_SHARED_LIBS=$shared \
      -DD3DFOOTPRINT_TESTS=ON -DCMAKE_BUILD_TYPE=Release -DCMAKE_SYSTEM_NAME=Windows \
      -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix \
      -DCMAKE_C_FLAGS="-Wall -Wextra -Wpedantic -Werror"
    ls "$work/windows-$shared/cooker.exe" >/dev/null
  done
  build windows-measure examples/measure -DCMAKE_SYSTEM_NAME=Windows \
    -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror"

  # Clang in its MSVC mode stands in for MSVC. MinGW lends it a standard library, which needs the
  # last line of options.
  local library=(/usr/lib/gcc/x86_64-w64-mingw32/*-posix/include/c++)
  clang_as_msvc() {
    clang-19 --driver-mode=cl --target=x86_64-pc-windows-msvc /std:c++20 /permissive- /EHsc /W3 /WX \
      /Zs -Wno-bitwise-instead-of-logical -Icpp "/imsvc$library" "/imsvc$library/x86_64-w64-mingw32" \
      /imsvc/usr/x86_64-w64-mingw32/include "$@" \
      /clang:-fgnuc-version=12 -D__STRICT_ANSI__ -D__STDC__ -DUSE_NO_MINGW_SETJMP_TWO_ARGS
  }
  clang_as_msvc -DD3DFP_VECTORS -DD3DFP_TARGET=baseline cpp/d3d12/batch/*kernel.cpp
  clang_as_msvc -DD3DFP_VECTORS -DD3DFP_TARGET=avx2 /arch:AVX2 cpp/d3d12/batch/*kernel.cpp
  clang_as_msvc -DD3DFP_VERSION='"0"' -DD3DFP_HAS_AVX2 -DD3DFP_HAS_BASELINE cpp/d3d12/batch/targets.cpp
}
