# Sourced by the scripts that build: installs the packages that are missing, and runs make and pytest.
# shellcheck shell=bash

root=$(dirname "$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")")
build=${DOWNSHIFT_BUILD:-build}
build_path=$(cd "$root" && realpath -m "$build")

# Packages for scripts/test-cluster, which runs their daemons itself, and the services that they bring.
declare -A servers=([munge]=munge [slurmctld]=slurmctld [slurmd]=slurmd [openssh-server]=ssh)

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
        echo parallel slurm-client openssh-client iproute2 "${!servers[@]}"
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

apt_install() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=120 "$@" </dev/null >&2
}

# Debian would start their services, now and at every boot, and those listen on the network.
install_servers() (
    local policy=/usr/sbin/policy-rc.d package service unit status=0
    if [[ ! -e $policy ]]; then
        trap 'as_root rm -f "$policy"' EXIT
        printf '#!/bin/sh\nexit 101\n' | as_root install -m 755 /dev/stdin "$policy" || exit
    fi
    apt_install "$@" || status=$?
    for package; do
        service=${servers[$package]}
        [[ ! -e /etc/init.d/$service ]] || as_root update-rc.d "$service" disable >&2 || status=$?
        # Not every release has a script for it, and Ubuntu starts sshd from a socket.
        for unit in "$service".{service,socket}; do
            as_root systemctl disable "$unit" &>/dev/null || true
        done
    done
    exit $status
)

# install_packages run|bench|test|fuzz|ci
install_packages() {
    local package wanted missing=() plain=() serving=()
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
    for package in "${missing[@]}"; do
        if [[ ${servers[$package]-} ]]; then serving+=("$package"); else plain+=("$package"); fi
    done
    ((${#serving[@]} == 0)) || install_servers "${serving[@]}" || return
    ((${#plain[@]} == 0)) || apt_install "${plain[@]}"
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
