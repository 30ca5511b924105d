#!/usr/bin/env bash
# Prints the Debian packages that building the WebAssembly module needs and this machine lacks.
missing=()
for pair in cmake:cmake make:make clang:clang wasm-ld:lld llvm-ar:llvm wasm-opt:binaryen \
    node:nodejs dpkg-source:dpkg-dev; do
    command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
done
[[ -f /usr/lib/wasm32-wasi/libc.a ]] || missing+=(wasi-libc)
[[ -f $(clang --target=wasm32-wasi -print-libgcc-file-name 2>/dev/null) ]] || missing+=(libclang-rt-dev-wasm32)
echo "${missing[*]}"
