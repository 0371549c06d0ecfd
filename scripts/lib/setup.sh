# Sourced by the scripts that build: installs the packages that are missing, and runs make and pytest.
# shellcheck shell=bash

root=$(dirname "$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")")
build=${DOWNSHIFT_BUILD:-build}
build_path=$(cd "$root" && realpath -m "$build")

# Debian's names. Each set needs the ones before it.
packages_for() {
    case $1 in
    run)
        echo gcc libc6-dev make pkg-config ffmpeg libavformat-dev libavcodec-dev libavfilter-dev libswscale-dev \
            libswresample-dev libavutil-dev libx264-dev libjansson-dev libxxhash-dev ocl-icd-opencl-dev pocl-opencl-icd \
            libass-dev libuchardet-dev libffmpeg-nvenc-dev fonts-dejavu-core dpkg-dev
        ;;
    bench)
        packages_for run
        echo libzimg-dev
        ;;
    test)
        packages_for bench
        echo g++ libcmocka-dev python3-pytest python3-pytest-xdist python3-numpy man-db locales
        echo libgtk-4-dev libadwaita-1-dev adwaita-icon-theme librsvg2-common desktop-file-utils appstream
        echo xvfb xdotool dbus-daemon at-spi2-core python3-gi gir1.2-atspi-2.0
        ;;
    fuzz)
        packages_for test
        echo clang libclang-rt-dev
        ;;
    ci)
        packages_for fuzz
        echo clang-format clang-tidy shellcheck python3-flake8 python3-mypy oclgrind libharfbuzz-dev
        echo gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
        echo handbrake-cli zsh fish
        # Debian's conflicts with the Node.js packages that bring their own.
        command -v npm >/dev/null || echo npm
        ;;
    esac
}

is_installed() {
    grep -qx installed <(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null)
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "There is no sudo here. As root, run: $*" >&2
        return 1
    fi
}

# install_packages run|bench|test|fuzz|ci
install_packages() {
    local package wanted missing=()
    read -rd '' -a wanted < <(packages_for "$1") || true

    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        [[ -e $build_path/downshift ]] ||
            echo "There is no apt here. If the build fails, install this system's equivalents of: ${wanted[*]}" |
            fold -s >&2
        return 0
    fi

    for package in "${wanted[@]}"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing ${missing[*]}" >&2
    # One unreachable source should not stop an installation that the others can serve.
    as_root apt-get update -qq >&2 || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=120 "${missing[@]}" </dev/null >&2
}

# build_targets TARGET...
build_targets() {
    local make=(make --silent --no-print-directory --directory="$root" BUILD="$build")
    "${make[@]}" --question "$@" 2>/dev/null && return 0
    echo "Building in $build" >&2
    "${make[@]}" --jobs="$(nproc)" "$@" >&2
}

# run_pytest ARGUMENT...
run_pytest() {
    # Past a few workers nothing is gained: every transcode starts threads for all the cores.
    local workers=$(($(nproc) < 8 ? $(nproc) : 8))
    (cd "$root" && /usr/bin/python3 -m pytest --quiet --numprocesses="$workers" --dist=loadgroup "$@")
}
