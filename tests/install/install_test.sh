#!/usr/bin/env bash
# install_test.sh WAY BUILD: gets Sylvite in one of the ways that a user can, and then builds and
# runs an outside project with it.
set -euxo pipefail

way=$1
build=$2
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset LD_LIBRARY_PATH
cp -r "$here/project" 'the project'

setting() {
  sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

install_and_move() {
  cmake --install "$build" --prefix "$scratch/first" >/dev/null
  mv first prefix
}

configure() {
  cmake -S 'the project' -B outside -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" "$@"
}

build_and_run() {
  cmake --build outside
  [[ $(outside/caller) == '14 7' ]]
  outside/with_sylvite_h
  outside/without_compiler
}

# The arguments run the program.
check_rebuilds() {
  local log
  log=$(cmake --build outside)
  [[ $log != *Generating* ]]
  cmake outside -DGAIN=3
  cmake --build outside
  [[ $("$@") == '21 7' ]]
  sed -i 's/offset = 0/offset = 1/' 'the project/offset.h'
  cmake --build outside
  [[ $("$@") == '22 8' ]]
}

check_tools() {
  [[ $(echo 'x + 1 - x' | prefix/bin/sylvite simplify) == 1 ]]
  echo 'for exact { x - x => 0; }' >one.rules
  prefix/bin/rulegen check one.rules
}

check_pkg_config() {
  export PKG_CONFIG_PATH=$scratch/prefix/lib/pkgconfig
  local flags warnings=(-Wall -Wextra -Werror)
  read -ra flags < <(pkg-config --cflags --libs sylvite-halide)
  g++ -std=c++20 "${warnings[@]}" 'the project/with_halide_h.cpp' "${flags[@]}" -o program
  ./program

  read -ra flags < <(pkg-config --cflags --libs sylvite-generator)
  g++ "${warnings[@]}" 'the project/generators.cpp' "${flags[@]}" -o generators
  ./generators -o . target=host gain=5
  ./generators -o . -f same target=host
  read -ra flags < <(pkg-config --cflags --libs sylvite-runtime)
  gcc "${warnings[@]}" -I. 'the project/caller.c' brighten.a same.a "${flags[@]}" -o program
  [[ $(./program) == '35 7' ]]

  ./generators -o . -e static_library,registration target=host
  read -ra flags < <(pkg-config --libs sylvite-driver)
  g++ brighten.registration.cpp brighten.a "${flags[@]}" -o driver
  [[ $(./driver --describe) == brighten* ]]
}

# The arguments are options for CMake.
build_project_for_halide() {
  cp -r "$here/halide_project" .
  cmake -S halide_project -B for_halide -G Ninja \
    -DHalide_DIR="$scratch/prefix/lib/cmake/Sylvite/halide" "$@"
  cmake --build for_halide
}

case $way in
  install)
    install_and_move
    check_tools
    check_pkg_config
    configure -DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++
    build_and_run
    [[ ! $(ldd outside/caller) =~ sylvite|LLVM|stdc ]]
    check_rebuilds outside/caller
    touch prefix/lib/libsylvite.so
    [[ $(cmake --build outside) == *Generating* ]]
    ;;
  cross_build)
    install_and_move
    other=aarch64
    [[ $(uname -m) != aarch64 ]] || other=x86_64
    toolchain=(-DCMAKE_SYSTEM_NAME=Linux "-DCMAKE_SYSTEM_PROCESSOR=$other"
      "-DCMAKE_C_COMPILER=$other-linux-gnu-gcc" "-DCMAKE_CXX_COMPILER=$other-linux-gnu-g++")
    qemu=("qemu-$other" -L "/usr/$other-linux-gnu")
    build_project_for_halide "${toolchain[@]}"
    [[ $("${qemu[@]}" for_halide/caller) == '14 7' ]]
    configure "${toolchain[@]}"
    cmake --build outside
    run=("${qemu[@]}" outside/caller)
    [[ $("${run[@]}") == '14 7' ]]
    check_rebuilds "${run[@]}"
    cmake outside -DNEGATE=ON
    cmake --build outside
    [[ $("${run[@]}") == '-20 -6' ]]
    ;;
  cpack)
    cpack --config "$build/CPackConfig.cmake" -B package
    mkdir prefix
    tar -xf package/sylvite-*.tar.gz -C prefix --strip-components=1
    configure
    build_and_run
    build_project_for_halide
    [[ $(for_halide/caller) == '14 7' && $(for_halide/driver --describe) == brighten* ]]
    ;;
  fetch_content)
    # The repository holds the sources as they are now, whether or not they are committed.
    git init -q --bare -b main sylvite.git
    git=(git --git-dir=sylvite.git --work-tree="$here/../..")
    "${git[@]}" add -A
    # The copy is built in its own build/, as the original is, and CMake expects the folder to exist.
    "${git[@]}" update-index --add --cacheinfo "100644,$("${git[@]}" hash-object -w /dev/null),build/.keep"
    "${git[@]}" -c user.name=test -c user.email=test@localhost commit -qm 'Take a copy'
    copy=$scratch/sylvite
    export SYLVITE_PROOF_CACHE=${SYLVITE_PROOF_CACHE:-$(setting SYLVITE_PROOF_CACHE)}
    configure -DSYLVITE_URL="file://$scratch/sylvite.git" -DCMAKE_BUILD_TYPE=Release \
      -DSYLVITE_FOLDERS="SOURCE_DIR;$copy;BINARY_DIR;$copy/build" \
      -DCMAKE_C_COMPILER="$(setting CMAKE_C_COMPILER)" \
      -DCMAKE_CXX_COMPILER="$(setting CMAKE_CXX_COMPILER)" \
      -DCMAKE_CXX_COMPILER_LAUNCHER="$here/compile_in.sh;$copy/build;$(setting CMAKE_CXX_COMPILER_LAUNCHER)"
    build_and_run
    ;;
  *) exit 2 ;;
esac
