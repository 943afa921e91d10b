# Runs one step for .ci/run, and then prints its output and the time that it took.
step=$1
log=$work/$step.log
for file in common python lint native windows macos; do
  source ".ci/$file.sh"
done
export SKBUILD_BUILD_DIR=$builds/$step-wheel

# Most of the Windows step can use only one core, so it would end last if it had to share that.
[ "$step" = windows ] || renice -n 10 $$ >/dev/null

run_step() {
  (set -euo pipefail; "$step") </dev/null >"$log" 2>&1
}

echo "=== $step started"
TIMEFORMAT="%0R s (CPU: %0U s user, %0S s system)"
{ time run_step; } 2>"$scratch/$step.time"
status=$?

verdict=passed
if [ $status != 0 ]; then
  verdict=FAILED
  echo "$step" >>"$scratch/failed"
fi
echo "=== $step $verdict in $(cat "$scratch/$step.time")" >>"$log"
flock "$scratch/output.lock" cat "$log"
[ $status = 0 ]
