#!/usr/bin/env bash
# Installs a build, moves the result, and builds and runs outside programs against it with g++.
set -euxo pipefail

build=$1
project=$(cd "$(dirname "$0")/project" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset LD_LIBRARY_PATH

cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first moved

[[ $(echo 'x + 1 - x' | moved/bin/sylvite simplify) == 1 ]]
echo 'for exact { x - x => 0; }' >one.rules
moved/bin/rulegen check one.rules

export PKG_CONFIG_PATH=$scratch/moved/lib/pkgconfig
read -ra flags < <(pkg-config --cflags --libs sylvite-halide)
g++ -std=c++20 -Wall -Wextra -Werror -rdynamic "$project/with_halide_h.cpp" "${flags[@]}" -o program
./program

# Buffers and image files need the headers alone.
read -ra flags < <(pkg-config --cflags sylvite-halide)
g++ -std=c++20 "$project/without_compiler.cpp" "${flags[@]}" -lpng -ljpeg -o program
./program
echo '#include "HalideRuntime.h"' | gcc -xc -Wall -Wextra -Werror -fsyntax-only "${flags[@]}" -

cmake -S "$project" -B outside -G Ninja -DCMAKE_CXX_COMPILER=g++ -DCMAKE_PREFIX_PATH="$scratch/moved"
cmake --build outside
outside/with_halide_h
outside/with_sylvite_h
