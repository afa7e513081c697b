# shellcheck shell=bash
# What the scripts here share. Each works in $work, which is outside the checkout and goes at exit,
# as do their background jobs. They take the compiler from CXX and CXXFLAGS.
set -euo pipefail

here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
checkout=$(realpath "$here/../..")
work=$(mktemp -d)
trap 'jobs -pr | xargs -r kill; wait; rm -rf "$work"' EXIT
readonly here checkout work
cd "$work" || exit

export CXX=${CXX:-g++} CXXFLAGS=${CXXFLAGS:-}
# So that ccache knows a file again in another temporary directory.
export CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1
# Meson's tests run with the build directory on LD_LIBRARY_PATH.
unset LD_LIBRARY_PATH TENURE_URL

step() { echo "[${SECONDS}s] $*"; }

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Shows the command's output only if it fails.
quietly() {
  "$@" >"$work/output" 2>&1 || {
    cat "$work/output" >&2
    fail "$*"
  }
}

# expect_output TEXT COMMAND...
expect_output() {
  local output
  output=$("${@:2}") || fail "${*:2}"
  [[ $output == "$1" ]] || fail "${*:2} printed '$output', not '$1'"
}

# expect_refusal TEXT COMMAND...: the command fails, with TEXT in its message.
expect_refusal() {
  local output
  ! output=$("${@:2}" 2>&1) || fail "${*:2} succeeded"
  [[ $output == *"$1"* ]] || fail "${*:2} printed '$output', without '$1'"
}

# Lets pkg-config, CMake and the shell find the Tenure in a prefix, and sets $libdir.
use_prefix() {
  libdir=$(dirname "$(dirname "$(find "$1" -name tenure.pc)")")
  export PKG_CONFIG_PATH=$libdir/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
  export CMAKE_PREFIX_PATH=$1${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  export PATH=$1/bin:$PATH
}

# blocks PAGE LANGUAGE FIRST_LINE: prints the page's examples whose first line matches that pattern.
blocks() {
  awk -v fence="\`\`\`$2" -v first="^($3)\$" '
    /^```/ { wanted = 0; opening = $0 == fence; next }
    opening { wanted = $0 ~ first; opening = 0 }
    wanted' "$checkout/$1"
}

# copy_project DIRECTORY
copy_project() {
  mkdir -p "$1"
  cp -r "$here/project/." "$1"
  blocks README.md cpp '// shop.cpp' >"$1/readme.cpp"
}

# compile NAME 'PKG-CONFIG ARGUMENTS' [FLAG|SOURCE]...: makes ./NAME from NAME.cpp and the sources,
# after use_prefix. Linking is a step of its own, since ccache would not serve the two together.
# shellcheck disable=SC2046,SC2086 # These are lists of words.
compile() {
  local word flags=() files=("$1.cpp")
  for word in "${@:3}"; do
    if [[ $word == -* ]]; then flags+=("$word"); else files+=("$word"); fi
  done
  rm -f ./*.o
  quietly xargs -a <(printf '%s\n' "${files[@]}") -d '\n' -n 1 -P "$(nproc)" \
    $CXX $CXXFLAGS -std=c++20 -Wall -Wextra -Werror "${flags[@]}" $(pkg-config --cflags $2) -c
  quietly $CXX ./*.o -o "$1" $(pkg-config --libs $2) -Wl,-rpath,"$libdir" ${LDFLAGS:-}
}

# Runs the README's program in a new directory, where it leaves ./data.
run_readme() {
  local program
  program=$(realpath "$1")
  rm -rf "$work/run"
  mkdir "$work/run"
  expect_output '{"cart":["tea","milk"],"name":"Ada"}' env -C "$work/run" "$program"
}
