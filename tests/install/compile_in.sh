#!/usr/bin/env bash
# compile_in.sh FOLDER COMMAND...: runs a compiler there, and leaves its outputs here.
#
# ccache hashes paths as they are from the working folder. With this, a copy of Sylvite inside
# another project is compiled as the original was, and takes its objects from the cache.
set -euo pipefail

folder=$1
shift
command=()
previous=
for word; do
  [[ $previous =~ ^-(o|MF)$ && $word != /* ]] && word=$PWD/$word
  command+=("$word")
  previous=$word
done
cd "$folder"
CCACHE_BASEDIR=$(dirname "$folder") CCACHE_NOHASHDIR=1 exec "${command[@]}"
