# What the steps of .ci/run share: installing tools, and building with CMake.

builds=build/ci

set_up() {
  debian_packages ccache g++ git python3-dev python3-venv
  [ -d "$work/tools" ] || python3 -m venv "$work/tools"
  source "$work/tools/bin/activate"
  unset PYTHONDONTWRITEBYTECODE  # many tests start Python, which is slow without bytecode
  export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_PROGRESS_BAR=off
  export UV_CACHE_DIR=$work/uv UV_SYSTEM_CERTS=1 UV_HTTP_TIMEOUT=300 UV_PYTHON_DOWNLOADS=never
  pip install -q uv
  uv pip install -q --group build

  PYBIND11_HEADERS=$(python -c 'import pybind11; print(pybind11.get_include())')
  export PYBIND11_HEADERS CMAKE_CXX_COMPILER_LAUNCHER=$root/.ci/compile CCACHE_DIR=$work/ccache
  export SKBUILD_CMAKE_DEFINE=D3DFOOTPRINT_WARNINGS_AS_ERRORS=ON
  CMAKE_BUILD_PARALLEL_LEVEL=$(nproc)
  export CMAKE_BUILD_PARALLEL_LEVEL
}

# once FUNCTION: runs it in the first step that asks. Another step that asks waits until it is done.
once() {
  (
    flock 9
    if [ ! -e "$scratch/$1.done" ]; then
      "$1"
      touch "$scratch/$1.done"
    fi
  ) 9>"$scratch/$1.lock"
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || { echo "$output"; false; }
}

apt_get() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  flock "$scratch/apt.lock" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -oDPkg::Lock::Timeout=600 -oAcquire::Retries=3 "$@" >/dev/null
}

update_apt() { apt_get update; }

# debian_packages NAME...
debian_packages() {
  local states
  states=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$@" 2>&1 | sort -u) || true
  if [ "$states" != installed ]; then
    once update_apt
    apt_get install --no-install-recommends "$@"
  fi
}

# conda_packages FOLDER MICROMAMBA_ARGUMENTS...
conda_packages() {
  if ! command -v micromamba >/dev/null; then
    echo "This step needs micromamba, to install ${*:2} from conda-forge. Put it on the PATH." >&2
    return 1
  fi
  if [ ! -d "$1" ]; then
    MAMBA_ROOT_PREFIX=$1-cache quietly micromamba create -y -p "$1" -c conda-forge "${@:2}"
  fi
}

# Installs the project beside the tools. Steps ask for it with `once`.
install_project() { uv pip install -q --reinstall-package d3dfootprint .; }

# configure NAME SOURCE_FOLDER CMAKE_OPTIONS...
configure() {
  quietly cmake -S "$2" -B "$builds/$1" -GNinja -DD3DFOOTPRINT_WARNINGS_AS_ERRORS=ON "${@:3}"
}

# build NAME SOURCE_FOLDER CMAKE_OPTIONS...
build() {
  configure "$@"
  cmake --build "$builds/$1" -- --quiet
}

# check_cooker COMMAND...: the C example must print what docs/c-api.md shows.
check_cooker() {
  "$@" examples/content/props/crate_color.dds "$scratch/$step-requests.bin" 49152 |
    diff --strip-trailing-cr <(sed -n '/^[0-9]*x[0-9]* BC/p; /^subresources /p' docs/c-api.md) -
}
