# Sourced by .ci/run.

# A wheel, an sdist and a git URL must each install, and run outside the checkout.
packages() {
  pip install -q build
  python -m build --outdir "$work/dist" . >"$work/build.log" 2>&1 || { cat "$work/build.log"; false; }
  python -m venv "$work/user"
  cp -r examples "$work/examples"
  for package in "$work"/dist/*.whl "$work"/dist/*.tar.gz "git+file://$root"; do
    (
      cd "$work"
      user/bin/pip install -q "$package"
      user/bin/d3dfootprint report examples/content --html page.html | grep '^8 resources counted'
      for file in py.typed _core.pyi enums.pyi d3d9/enums.pyi; do
        ls user/lib/python*/site-packages/d3dfootprint/$file >/dev/null
      done
      user/bin/pip uninstall -qy d3dfootprint
    )
  done
}
