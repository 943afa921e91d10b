# The steps of .ci/run that build for Windows.
source .ci/wine.sh

mingw=(--toolchain "$root/.ci/toolchains/mingw.cmake")
windows_python=$work/windows-python

# The tests that touch the operating system, and the conformance cases. The whole suite would take
# too long under emulation, and so would the tests of which modules each command imports. The
# imitations of Windows' code pages are left to Linux, as tests/windows has the real thing.
tests_under_wine=(tests/windows tests/cli tests/d3d12/test_conformance.py
  tests/d3d9/test_{conformance,unusual_input}.py tests/native/test_packaged_library.py
  tests/files/test_{unusual_textures,unusual_images,sample_containers}.py
  tests/files/tables/test_{row_counts,encodings,csv}.py
  -k "not need_no_pandas and not utf_8_with_no_mark")

# Builds with MinGW, and runs the C library and the Python package under Wine.
windows() {
  debian_packages g++-mingw-w64-x86-64-posix directx-headers-dev
  install_windows_python
  build_for_windows
  start_wine
  run_windows_c_programs
  run_windows_com_programs
  run_windows_python
}

# conda-forge's CPython, at the same version as ours, with the project's dependencies.
install_windows_python() {
  local version
  version=$(python -c 'import sysconfig; print(sysconfig.get_python_version())')
  conda_packages "$windows_python" --platform win-64 "python=$version"
  uv pip install -q --python-platform windows --only-binary :all: \
    --target "$windows_python/Lib/site-packages" -r pyproject.toml hypothesis pandas pillow polars pytest
  # Polars needs one function that Wine 8 does not have.
  x86_64-w64-mingw32-gcc-posix -shared .ci/process_prng.c -o "$windows_python/bcryptprimitives.dll"
  # Python compiles modules about ten times as fast here as under emulation.
  python -m compileall -qq -x '/(tests?|graph_objs|idlelib|lib2to3|pip|setuptools)/' \
    "$windows_python/Lib" || true # a few files are not meant to compile
}

build_for_windows() {
  local shared
  for shared in OFF ON; do # in one folder, so that the second build reuses the core's objects
    build windows . "${mingw[@]}" -DBUILD_SHARED_LIBS=$shared -DD3DFOOTPRINT_TESTS=ON \
      -DCMAKE_C_FLAGS="-Wall -Wextra -Wpedantic -Werror" -DD3DFOOTPRINT_PYTHON=ON \
      -DPython_INCLUDE_DIR="$windows_python/include" \
      -DPython_LIBRARY="$(echo "$windows_python"/libs/python3?*.lib)" \
      -Dpybind11_DIR="$(python -m pybind11 --cmakedir)"
    cmake --install $builds/windows --prefix "$scratch/windows-$shared" >/dev/null
    build windows-cooker-$shared examples/cooker "${mingw[@]}" \
      -DCMAKE_PREFIX_PATH="$scratch/windows-$shared" -DCMAKE_C_FLAGS="-Wall -Wextra -Wpedantic -Werror"
  done
  # An engine may also include the library with add_subdirectory. This checks only that it links.
  for shared in OFF ON; do
    build windows-subdirectory examples/cooker "${mingw[@]}" -DD3DFOOTPRINT_CHECKOUT="$root" \
      -DBUILD_SHARED_LIBS=$shared -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O0 -Dalways_inline="
  done
  x86_64-w64-mingw32-g++-posix -std=c++20 -fsyntax-only -fno-exceptions -fno-rtti -Icpp cpp/d3dfootprint.cpp
  # It needs a Direct3D 12 driver, so it is only linked.
  build windows-measure examples/measure "${mingw[@]}" -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror"
}

run_windows_c_programs() {
  local tests=$builds/windows/tests/native
  local -x WINEPATH=$scratch/windows-ON/bin
  check_cooker wine $builds/windows-cooker-OFF/cooker.exe
  check_cooker wine $builds/windows-cooker-ON/cooker.exe
  wine $tests/contract_test.exe
  wine $tests/offline_device_test.exe
  once install_project
  python tests/native/check_offline_device.py "${wine_loader[@]}" $tests/offline_device_test.exe
  wine $tests/targets_test.exe 100000
  wine $tests/fuzz_test.exe 20000 1 examples
}

# The ID3D12Device: first with MinGW's own d3d12.h, and then with DirectX-Headers and d3dx12.h.
run_windows_com_programs() {
  local headers=$scratch/directx-headers source
  mkdir -p "$headers"
  cp -r /usr/include/{directx,dxguids} "$headers"
  for source in tests/native/com_device_test.cpp examples/com_cooker/cooker.cpp; do
    x86_64-w64-mingw32-g++-posix -std=c++20 -static -DDIRECTX_HEADERS -Icpp/include \
      -isystem "$headers" -D__REQUIRED_RPCNDR_H_VERSION__=475 \
      $source "$scratch/windows-OFF/lib/libd3dfootprint.a" \
      -o "$scratch/$(basename $source .cpp).exe"
  done
  local -x WINEPATH=$scratch/windows-ON/bin
  wine $builds/windows/tests/native/com_device_test.exe
  wine "$scratch/com_device_test.exe"
  check_com_cooker "${wine_loader[@]}" "$scratch/cooker.exe"
}

run_windows_python() {
  local package=$windows_python/Lib/site-packages/d3dfootprint
  rm -rf "$package"
  cp -r python/d3dfootprint "$package"
  cp $builds/windows/cpp/_core*.pyd "$package/_core.pyd"
  rm -rf "${package:?}"/{include,lib}
  cp -r cpp/include "$package/include"
  install -D -t "$package/lib" $builds/windows/cpp/packaged/d3dfootprint.dll
  python -m compileall -q "$package" tests

  # numpy needs functions that Wine 8's C runtime lacks, so use Microsoft's, which CPython brings.
  local -x WINEDLLOVERRIDES="$WINEDLLOVERRIDES;ucrtbase=n,b" WINEPATH=$windows_python/Library/bin
  wine "$windows_python/python.exe" -m d3dfootprint report 'examples\content' |
    grep '^8 resources counted'
  wine "$windows_python/python.exe" -m pytest -q -p no:cacheprovider --assert plain "${tests_under_wine[@]}"
}

# Clang in its MSVC mode checks the code that is written for MSVC. It borrows MinGW's standard
# library, which needs the last line of options.
clang_cl() {
  debian_packages clang-19 g++-mingw-w64-x86-64-posix
  local library=(/usr/lib/gcc/x86_64-w64-mingw32/*-posix/include/c++)
  check_syntax() {
    clang-19 --driver-mode=cl --target=x86_64-pc-windows-msvc /std:c++20 /permissive- /EHsc /W3 /WX \
      /Zs -Wno-bitwise-instead-of-logical -Icpp "/imsvc$library" "/imsvc$library/x86_64-w64-mingw32" \
      /imsvc/usr/x86_64-w64-mingw32/include "$@" \
      /clang:-fgnuc-version=12 -D__STRICT_ANSI__ -D__STDC__ -DUSE_NO_MINGW_SETJMP_TWO_ARGS
  }
  check_syntax -DD3DFP_VECTORS -DD3DFP_TARGET=baseline cpp/d3d12/batch/*kernel.cpp
  check_syntax -DD3DFP_VECTORS -DD3DFP_TARGET=avx2 /arch:AVX2 cpp/d3d12/batch/*kernel.cpp
  check_syntax -DD3DFP_HAS_AVX2 -DD3DFP_HAS_BASELINE cpp/d3d12/batch/targets.cpp
}
