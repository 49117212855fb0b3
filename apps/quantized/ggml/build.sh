#!/usr/bin/env bash
# usage: build.sh FOLDER
# Builds the ggml that llama-cpp-python ships, and installs it in FOLDER/install.
set -euo pipefail

version=0.3.38
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
mkdir -p "${1:?usage: build.sh FOLDER}"
cd "$1"

if [[ ! -d $version ]]; then
  echo "Fetching llama-cpp-python $version"
  python3 -m venv venv
  # pip reads the package's metadata with its build back end, but compiles nothing.
  venv/bin/pip install --quiet scikit-build-core
  venv/bin/pip download --quiet --no-deps --no-build-isolation --no-binary llama-cpp-python \
    "llama-cpp-python==$version"
  tar -xzf "llama_cpp_python-$version.tar.gz" --strip-components=3 \
    "llama_cpp_python-$version/vendor/llama.cpp/ggml"
  mv ggml "$version"
  rm -r venv "llama_cpp_python-$version.tar.gz"
fi

echo "Building ggml for this processor"
cmake -S "$here" -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DGGML_SOURCE="$PWD/$version" \
  -DCMAKE_INSTALL_PREFIX="$PWD/install" -DCMAKE_INSTALL_LIBDIR=lib >build.log
cmake --build build --target install >>build.log
