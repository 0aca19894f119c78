# shellcheck shell=bash
# Shared by the other scripts. RUNNEL_BUILD_DIR moves the build folder, and RUNNEL_WERROR=ON makes
# compiler warnings errors.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=$(realpath --canonicalize-missing "${RUNNEL_BUILD_DIR:-$root/build}")

# Arguments go to CMake.
# shellcheck disable=SC2120
configure() {
    if [[ -f $build_dir/compile_commands.json && -z ${RUNNEL_WERROR:-}$* ]]; then return; fi
    CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$build_dir" --log-level=WARNING \
        ${RUNNEL_WERROR:+"-DRUNNEL_WERROR=$RUNNEL_WERROR"} "$@"
}

# install_venv PYTHON FOLDER PACKAGE...: makes a virtual environment, unless it has these already.
install_venv() {
    local packages="${*:3}"
    if [[ $(cat "$2/installed" 2>/dev/null) == "$packages" ]]; then return; fi
    echo "Installing into $2: $packages"
    "$1" -m venv --clear "$2"
    "$2/bin/pip" install --quiet --disable-pip-version-check "${@:3}"
    echo "$packages" >"$2/installed"
}

# Writes to standard error only. The lock lets several commands start at once.
build() {
    mkdir -p "$build_dir"
    {
        flock 9
        "$root/scripts/setup"
        configure
        cmake --build "$build_dir" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
            --target "$@" 9>&-
    } >&2 9>"$build_dir/.lock"
}
