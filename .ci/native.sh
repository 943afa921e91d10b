# The steps of .ci/run that check the C++ core, the C library and their examples on Linux.

vkd3d_packages=(libvkd3d-dev libvkd3d-utils1 libvulkan-dev mesa-vulkan-drivers)

# The static and the shared library: their tests, and the C example against each when installed.
libraries() {
  debian_packages "${vkd3d_packages[@]}" directx-headers-dev
  once install_project
  local shared
  for shared in OFF ON; do
    build library-$shared . -DBUILD_SHARED_LIBS=$shared -DD3DFOOTPRINT_TESTS=ON \
      -DD3DFOOTPRINT_DEVICE_TEST=$shared
    ctest --test-dir $builds/library-$shared --output-on-failure
    cmake --install $builds/library-$shared --prefix "$scratch/installed-$shared" >/dev/null
    build cooker-$shared examples/cooker -DCMAKE_PREFIX_PATH="$scratch/installed-$shared"
    check_cooker $builds/cooker-$shared/cooker
  done
  python tests/native/check_offline_device.py $builds/library-ON/tests/native/offline_device_test
  build offline-device examples/offline_device -DCMAKE_BUILD_TYPE=Release
  grep -Fx "$($builds/offline-device/offline_device)" docs/c-api.md
  # The library exports what the header declares, and nothing else.
  diff <(nm -D --defined-only --format=just-symbols $builds/library-ON/cpp/libd3dfootprint.so | sort) \
    <(grep -oP '^D3DFP_API [^(]*\K\bd3dfp9?_\w+(?=\()' cpp/include/d3dfootprint.h | sort)
  single_file
}

# check_com_cooker COMMAND...: the example must write the bytes that `pack` returns.
check_com_cooker() {
  uv pip install -q pillow # for the tests' writers of texture files
  python tests/native/check_com_cooker.py "$@"
}

# The one-file build. Its one compilation is the command that docs/c-api.md shows.
single_file() {
  local command folder=$scratch/single-file
  command=$(sed -n '/^c++ .*\\$/,/[^\\]$/p' docs/c-api.md)
  mkdir "$folder"
  ln -s "$root"/{cpp,examples} "$folder"
  # -save-temps keeps the library's object file, so that the tests can link with it too.
  (cd "$folder" && eval "$command -save-temps")
  check_com_cooker "$folder/cooker"

  local library=$folder/cooker-d3dfootprint.o version
  version=$(python -c 'import d3dfootprint; print(d3dfootprint.__version__)')
  cc -std=c99 -Icpp/include -DEXPECTED_VERSION="\"$version\"" tests/native/contract_test.c \
    "$library" -lstdc++ -o "$folder/contract_test"
  "$folder/contract_test"
  # It must give the CMake build's answers, from a vector kernel.
  c++ -std=c++20 -O1 -Icpp -Icpp/include tests/native/targets_test.cpp "$library" -o "$folder/targets_test"
  diff <("$folder/targets_test" 100000 | cut -d' ' -f2-) \
    <($builds/library-OFF/tests/native/targets_test 100000 | cut -d' ' -f2-)
  nm -C "$library" | grep 'baseline::kernel$' >/dev/null
}

# Checks that examples/measure and the `measured` command work together. The sizes come from a
# software driver, so they say nothing about any GPU model.
measure() {
  debian_packages "${vkd3d_packages[@]}"
  once install_project
  build measure examples/measure
  python -c "import d3dfootprint as fp; fp.load('examples/level.csv').descs.tofile('$scratch/level.bin')"
  $builds/measure/measure "$scratch/level.bin" RESOURCE_DESC1 >"$scratch/sizes.csv"
  [ "$(wc -l <"$scratch/sizes.csv")" = "$(wc -l <examples/level.csv)" ]
  d3dfootprint measured "$scratch/sizes.csv" | grep amd-rdna3
}

sanitizers() {
  debian_packages directx-headers-dev
  # GCC 12's sanitizers cannot start under the widest address randomisation of newer kernels.
  local unrandomised=(setarch -R)
  setarch -R true 2>/dev/null || unrandomised=()
  local options=(-DD3DFOOTPRINT_TESTS=ON -DD3DFOOTPRINT_WARNINGS_AS_ERRORS=OFF -DCMAKE_BUILD_TYPE=None)
  local optimisation="-O1 -g1 -Dalways_inline=" # forced inlining would take most of the time

  local flags="-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
  build address . "${options[@]}" -DCMAKE_C_FLAGS="$flags" \
    -DCMAKE_CXX_FLAGS="$optimisation $flags -D_GLIBCXX_ASSERTIONS"
  "${unrandomised[@]}" ctest --test-dir $builds/address --output-on-failure

  # This build also checks that an engine can include the library with add_subdirectory.
  configure thread examples/cooker "${options[@]}" -DD3DFOOTPRINT_CHECKOUT="$root" \
    -DCMAKE_C_FLAGS=-fsanitize=thread -DCMAKE_CXX_FLAGS="$optimisation -fsanitize=thread"
  cmake --build $builds/thread --target cooker targets_test -- --quiet
  "${unrandomised[@]}" $builds/thread/d3dfootprint/tests/native/targets_test 100000
  check_cooker "${unrandomised[@]}" $builds/thread/cooker
}

# Every instruction set of both architectures must give the same checksum, over the conformance
# descriptors and 150,000 random ones, for each GPU model.
other_architecture() {
  local here other=aarch64
  here=$(uname -m)
  [ "$here" = x86_64 ] || other=x86_64
  debian_packages "g++-${other/_/-}-linux-gnu" qemu-user
  once install_project
  python .ci/export_conformance.py "$scratch/conformance.bin"
  build "$here" . -DD3DFOOTPRINT_TESTS=ON
  configure $other . -DD3DFOOTPRINT_TESTS=ON -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=$other \
    -DCMAKE_C_COMPILER=$other-linux-gnu-gcc -DCMAKE_CXX_COMPILER=$other-linux-gnu-g++
  cmake --build $builds/$other -- --quiet

  local arguments=(150000 "$scratch/conformance.bin") native
  native=$("$builds/$here/tests/native/targets_test" "${arguments[@]}")
  echo "native: $native"

  # emulate ARCHITECTURE PROCESSOR EXPECTED_INSTRUCTION_SET
  emulate() {
    local libraries=/ emulated
    [ "$1" = "$here" ] || libraries=/usr/$1-linux-gnu
    emulated=$("qemu-$1" -cpu "$2" -L $libraries "$builds/$1/tests/native/targets_test" "${arguments[@]}")
    echo "$2: $emulated"
    [ "$emulated" = "$3 ${native#* }" ]
    emulated=$("qemu-$1" -cpu "$2" -L $libraries "$builds/$1/tests/native/columns_test")
    [ "$emulated" = "$3" ]
  }
  emulate x86_64 Nehalem baseline
  if [ $other = x86_64 ]; then emulate x86_64 max avx2; else emulate aarch64 cortex-a72 neon; fi

  # If the AVX2 objects exported a function that other objects have too, the linker could pick
  # that copy, and it would crash on an older processor.
  x86_64-linux-gnu-nm -C --defined-only --extern-only \
    $builds/x86_64/cpp/CMakeFiles/d3dfootprint_kernel_avx2.dir/d3d12/batch/*.o >"$scratch/symbols"
  grep -q 'd3dfp::avx2::' "$scratch/symbols"
  if grep ' [TW] ' "$scratch/symbols" | grep -v 'd3dfp::avx2::'; then false; fi
}
