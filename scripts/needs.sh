# Sourced by the other scripts: moves to the root of the checkout, and installs what they need and the machine lacks.
# Programs are looked for on PATH, not in the package list, so one that came from elsewhere is left alone.
# shellcheck shell=bash

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

say() {
    echo "${0##*/}: $*" >&2
}

install_packages() {
    (($#)) || return 0
    if ! command -v apt-get >/dev/null; then
        say "please install this system's equivalents of the Debian packages: $*"
        exit 1
    fi
    say "installing Debian packages: $*"
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >&2
}

# need PROGRAM:PACKAGE... HEADER.h:PACKAGE...
need() {
    local pair thing missing=()
    for pair; do
        thing=${pair%%:*}
        if [[ $thing == *.h ]]; then
            echo "#include <$thing>" | cc -E - &>/dev/null
        else
            command -v "$thing" >/dev/null
        fi || missing+=("${pair#*:}")
    done
    install_packages "${missing[@]}"
}

need_build_tools() {
    need cc:gcc make:make cmake:cmake pkg-config:pkg-config
    ! command -v apt-get >/dev/null || need dpkg-source:dpkg-dev # For unpacking the sources of Lua.
    need stdio.h:libc6-dev cjson/cJSON.h:libcjson-dev uv.h:libuv1-dev wslay/wslay.h:libwslay-dev \
        http_parser.h:libhttp-parser-dev nettle/sha1.h:nettle-dev zlib.h:zlib1g-dev expat.h:libexpat1-dev \
        zstd.h:libzstd-dev cmocka.h:libcmocka-dev
}

# On a system without apt the module is left out, and CMake says so.
need_wasm_tools() {
    command -v apt-get >/dev/null || return 0
    local missing
    read -ra missing < <(wasm/missing_tools.sh)
    install_packages "${missing[@]}"
    cmake/fetch_sources.sh >&2
}

need_viewer_libraries() {
    need SDL2/SDL.h:libsdl2-dev cairo/cairo.h:libcairo2-dev
}

need_node_packages() {
    need node:nodejs npm:npm
    [[ node_modules/.package-lock.json -nt package-lock.json ]] && return
    say "installing npm packages"
    npm ci --ignore-scripts --no-audit --no-fund >&2
}

# What the tests drive the server with. Only OpenBSD's netcat has -N.
need_test_clients() {
    need nc.openbsd:netcat-openbsd curl:curl script:bsdutils python3:python3 jq:jq openssl:openssl strace:strace
    need lua5.4:lua5.4 # The rules' library is compared with that of Lua itself.
    need_node_packages
}

# need_python MODULE:PACKAGE... Debian's modules are for its own Python, which need not be the first on PATH.
need_python() {
    local pair missing=()
    for pair; do
        /usr/bin/python3 -c "import importlib.util as u; exit(not u.find_spec('${pair%%:*}'))" 2>/dev/null ||
            missing+=("${pair#*:}")
    done
    install_packages "${missing[@]}"
}

# Makes build-conda, a Python for the examples and the benchmark, since Debian has neither Gymnasium nor pymunk.
need_python_for_examples() {
    [[ -e build-conda/whole ]] && return
    if ! command -v micromamba >/dev/null; then
        say "without micromamba there is no Gymnasium or pymunk, so the Python examples are left out"
        return
    fi
    say "installing conda-forge packages into build-conda"
    rm -rf build-conda
    micromamba create --yes --quiet --prefix "$PWD/build-conda" --override-channels --channel conda-forge \
        gymnasium=1.3 pymunk=7.1 matplotlib-base=3.10 pytest >&2
    touch build-conda/whole
}

# Builds CMake targets, optimised, in $ORRERY_BUILD or else in build. Progress goes to stderr.
build_targets() {
    need_build_tools
    need_wasm_tools
    export ORRERY_BUILD=${ORRERY_BUILD:-build}
    cmake -S . -B "$ORRERY_BUILD" -DCMAKE_BUILD_TYPE=Release --log-level=WARNING >/dev/null
    cmake --build "$ORRERY_BUILD" --target "$@" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
}
