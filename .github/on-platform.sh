#!/bin/sh
# on-platform.sh [--with-rust] COMMAND...: runs a command in the container $IMAGE or, without one, on the runner.
# A job's own `container` will not do, since actions do not run in Alpine on arm64.
set -eu

if [ -n "${IMAGE:-}" ]; then
  exec docker run --rm --volume "$PWD:/checkout" --workdir /checkout --env IS_INSIDE=1 \
    --env RUST --env CARGO_PROFILE_RELEASE_CODEGEN_UNITS --env FALLOW_TEST_TARBALL "$IMAGE" sh "$0" "$@"
fi

with_rust=
if [ "$1" = --with-rust ]; then
  with_rust=1
  shift
fi

if [ -n "${IS_INSIDE:-}" ]; then
  if [ -f /etc/alpine-release ]; then
    apk add --no-cache nodejs npm ${with_rust:+build-base curl}
  else
    dnf module enable --assumeyes nodejs:20
    dnf install --assumeyes nodejs npm ${with_rust:+gcc gcc-c++}
  fi
  if [ -n "$with_rust" ]; then
    curl --proto '=https' --silent --show-error --fail --output /tmp/rustup.sh https://sh.rustup.rs
    sh /tmp/rustup.sh -y --profile minimal --default-toolchain "$RUST"
    PATH="$HOME/.cargo/bin:$PATH"
  fi
fi

exec "$@"
