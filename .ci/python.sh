# The steps of .ci/run that install the Python package as a user would, and test it.

# The README's own two commands, on conda-forge's newest Python, with every optional tool present.
readme() {
  debian_packages chromium default-jre-headless directx-headers-dev imagemagick
  conda_packages "$work/python-newest" python
  "$work/python-newest/bin/python" -m venv "$scratch/readme"
  uv pip install -q --python "$scratch/readme" --group spark -r pyproject.toml --extra test # faster than pip
  source "$scratch/readme/bin/activate"
  readme_command '^pip install \. && d3dfootprint' | tail -n 50
  readme_command '^pip install ".\[test\]" && ' | grep -v '^Requirement already' | tee "$scratch/readme.txt"
  if grep '^SKIPPED' "$scratch/readme.txt" | grep -v Windows; then
    echo "Only the tests that need Windows may be skipped here."
    false
  fi
}

readme_command() {
  local command
  command=$(grep -m1 "$1" README.md)
  bash -c "$command"
}

# The tests again, with the oldest Python and the oldest version of each package that
# pyproject.toml allows, for both building and running.
minimum_versions() {
  local oldest=$scratch/oldest.txt version
  python .ci/oldest_requirements.py | tee "$oldest"
  version=$(grep -oP '^requires-python = ">=\K[0-9.]+' pyproject.toml)
  conda_packages "$work/python-$version" "python=$version"
  uv venv -q --python "$work/python-$version/bin/python" "$scratch/minimum"
  # Without PYBIND11_HEADERS, .ci/compile leaves the old pybind11 in place.
  env -u PYBIND11_HEADERS uv pip install -q --python "$scratch/minimum" --constraints "$oldest" \
    --build-constraints "$oldest" --reinstall-package d3dfootprint ".[test]"
  # The slow comparisons with the model and between targets test only the C++ formulas, which use
  # none of these packages. The step `readme` runs them, and more random examples.
  "$scratch/minimum/bin/python" -m pytest -q -p no:cacheprovider --hypothesis-profile brief \
    --ignore tests/d3d12/test_properties.py -k "not test_targets_match and not test_targets_and_threads"
}

# Calls from many threads at once, on a Python that has no GIL.
free_threaded() {
  conda_packages "$work/python-free-threaded" python-freethreading
  uv venv -q --python "$work/python-free-threaded/bin/python" "$scratch/free-threaded"
  uv pip install -q --python "$scratch/free-threaded" --reinstall-package d3dfootprint . \
    hypothesis pytest
  "$scratch/free-threaded/bin/python" -m pytest -q -p no:cacheprovider \
    tests/columns/test_threads.py tests/columns/test_padding.py
}

# A wheel, an sdist and a git URL must each install, and run outside the checkout.
packages() {
  uv pip install -q --group package
  quietly python -m build --installer uv --outdir "$scratch/dist" .
  calculator_with_numpy_alone
  python -m venv "$scratch/user"
  cp -r examples "$scratch/examples"
  cp ../shared/models/BoxTextured.glb "$scratch"
  cd "$scratch"
  local package file
  for package in dist/*.whl dist/*.tar.gz "git+file://$root"; do
    user/bin/pip install -q "$package"
    user/bin/d3dfootprint report examples/content --html page.html | grep '^8 resources counted'
    user/bin/d3dfootprint report BoxTextured.glb | grep '^1 resource counted'
    user/bin/python -c 'import ctypes, d3dfootprint as fp; ctypes.CDLL(fp.get_library())'
    for file in py.typed _core.pyi enums.pyi d3d9/enums.pyi include/d3dfootprint.h; do
      ls user/lib/python*/site-packages/d3dfootprint/$file >/dev/null
    done
    user/bin/pip uninstall -qy d3dfootprint
  done
}

# The README's command for the calculator alone, and then its first example and a large result.
calculator_with_numpy_alone() (
  python -m venv "$scratch/numpy-alone"
  source "$scratch/numpy-alone/bin/activate"
  quietly readme_command '^pip install numpy && '
  diff <(pip freeze | grep -oP '^\w+') <(printf 'd3dfootprint\nnumpy\n')
  python -m doctest README.md
  python -c 'import d3dfootprint as fp; fp.copyable_footprints(fp.texture2d([1024] * 200_000, 1024, 28))'
)
