#!/usr/bin/env bash
# Downloads the system's source packages that are named, or all that any build needs, into build-sources/. Or it links
# that to $ORRERY_SOURCES, a folder that has them. Every build compiles Lua, and WebAssembly needs the others.
# It needs no privileges, installs nothing, and leaves apt's own settings and lists alone.
set -euo pipefail
cd "$(dirname "$0")/.."

(($#)) || set -- lua5.4 cjson nettle zlib
[[ -e build-sources || -z ${ORRERY_SOURCES-} ]] || ln -s "$ORRERY_SOURCES" build-sources
packages=()
for package; do
    [[ -d build-sources/$package ]] || packages+=("$package")
done
((${#packages[@]})) || exit 0

work=$(mktemp -d "$PWD/build-sources.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists/partial,parts,unpacked} build-sources
# shellcheck disable=SC1091
codename=$(source /etc/os-release && echo "$VERSION_CODENAME")
# shellcheck disable=SC2016
apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' |
    grep -E " $codename (main|universe)$" | sort -u >"$work/sources.list"

apt=(apt-get -qq -o "Dir::Etc::sourcelist=$work/sources.list" -o "Dir::Etc::sourceparts=$work/parts"
    -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
(cd "$work/unpacked" && "${apt[@]}" source "${packages[@]}" >/dev/null)
for package in "${packages[@]}"; do
    mv "$work/unpacked/$package"-*/ "build-sources/$package"
done
