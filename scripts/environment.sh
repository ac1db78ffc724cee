# shellcheck shell=bash
# Sourced by the other scripts: where the checkout is, and which tools to use.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# 'scripts/setup --conda' leaves its tools and libraries here, and from then on they come first.
conda_prefix=$root/.conda
if [[ -f $conda_prefix/.complete ]]; then
  export PATH=$conda_prefix/bin:$PATH CXX=$conda_prefix/bin/g++ CMAKE_PREFIX_PATH=$conda_prefix
fi

# The first python3 on the path need not be the one that the system's Matplotlib belongs to.
python_with_matplotlib() {
  local python candidates=(python3 /usr/bin/python3)
  [[ -z ${FOGBENCH_PYTHON:-} ]] || candidates=("$FOGBENCH_PYTHON")
  for python in "${candidates[@]}"; do
    if "$python" -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("matplotlib"))' \
      2>/dev/null; then
      echo "$python"
      return
    fi
  done
  return 1
}

# build_in FOLDER "TARGET..." [CMAKE_OPTION...] configures and builds.
build_in() {
  local folder=$1 targets generator=()
  read -ra targets <<<"$2"
  [[ -f $folder/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING "${@:3}" >/dev/null
  cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    --target "${targets[@]}"
}

# test_in FOLDER [CTEST_OPTION...] runs the tests of a build, and fails if there are none.
test_in() {
  ctest --test-dir "$1" --parallel "${CTEST_PARALLEL_LEVEL:-$(nproc)}" --output-on-failure \
    --no-tests=error --timeout 600 "${@:2}"
}

# Makes results/NAME-N with the first unused N, and prints its path.
new_results_folder() {
  local number=1
  mkdir -p "$root/results"
  while [[ -e $root/results/$1-$number ]]; do ((++number)); done
  mkdir "$root/results/$1-$number" && echo "$root/results/$1-$number"
}
