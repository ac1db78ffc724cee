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
