# The steps of .ci/run that read the source without running it.

lint() {
  uv pip install -q --group lint
  once install_project
  PRE_COMMIT_HOME=$scratch/pre-commit pre-commit run --all-files --show-diff-on-failure
  python -m mypy.stubtest --mypy-config-file pyproject.toml \
    --allowlist .ci/stubtest-allowlist.txt d3dfootprint._core
}

tidy() {
  uv pip install -q --group tidy
  local includes
  includes=$(python -m pybind11 --includes)
  # The static analyzer gets a fifth of its usual budget of steps for each function, to save time.
  local tidy=(clang-tidy --quiet {} -- -std=c++20 -Icpp ${includes//-I/-isystem }
    -Xclang -analyzer-config -Xclang max-nodes=45000)
  git ls-files 'cpp/*/*.cpp' | xargs -P "$(nproc)" -I{} "${tidy[@]}"
  git ls-files 'cpp/*kernel.cpp' |
    xargs -P "$(nproc)" -I{} "${tidy[@]}" -DD3DFP_TARGET=baseline -DD3DFP_VECTORS
}

# Our GitHub workflow and the one in the docs, and the settings of cibuildwheel.
workflow() {
  # The x86-64 build is used everywhere, since not every mirror of conda-forge has the Arm one.
  conda_packages "$work/actionlint" --platform linux-64 --no-deps actionlint
  sed -n '/^```yaml$/,/^```$/{/^```/!p}' docs/gate.md >"$scratch/gate.yml"
  local emulator=()
  if [ "$(uname -m)" != x86_64 ]; then
    debian_packages libc6-amd64-cross qemu-user
    emulator=(qemu-x86_64 -L /usr/x86_64-linux-gnu)
  fi
  "${emulator[@]}" "$work/actionlint/bin/actionlint" -shellcheck= -pyflakes= .github/workflows/*.yml "$scratch/gate.yml"

  uv pip install -q --group package
  local platform
  for platform in linux windows macos; do
    cibuildwheel --platform $platform --print-build-identifiers | grep cp311
  done
}
