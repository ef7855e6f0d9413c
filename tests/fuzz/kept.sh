#!/bin/sh
# Feeds each fuzz target the inputs that once found a fault, and the seeds that were written for it.
set -eu

feed=$PWD/tests/fuzz/feed
cd "${srcdir:?}"
for folder in tests/fuzz/found/* tests/fuzz/seeds/*; do
  "$feed" "${folder##*/}" "$folder"/*
done
