#!/bin/sh
# Each C file opens with a sentence, and includes only from its own folder and those above it in doc/architecture.md.
set -eu

cd "${srcdir:-.}"
find src include -name '*.[ch]' -exec awk '
  function complain(message) {
    print FILENAME ":" FNR ": " message
    status = 1
  }

  FILENAME == "doc/architecture.md" {
    if ($0 ~ /^\| `src\/[a-z_]+` /) {
      split($0, parts, /[`\/]/)
      rank[parts[3]] = ++folders
    }
    next
  }

  FNR == 1 {
    split(FILENAME, parts, "/")
    folder = parts[1] == "src" ? parts[2] : ""
    if (folder != "" && !(folder in rank)) complain("its folder has no row in doc/architecture.md")
    is_in_opening = $0 ~ /^\/\* [^ -]/
    opening = ""
    if (!is_in_opening) complain("it does not open with a sentence that says what it is for")
  }

  is_in_opening {
    opening = opening " " $0
    is_in_opening = $0 !~ /\*\//
    if (!is_in_opening && opening !~ /\. /) complain("its opening comment is no sentence")
  }

  /^#include "[a-z_]+\// {
    split($0, parts, /["\/]/)
    if (!(folder in rank) || !(parts[2] in rank) || rank[parts[2]] > rank[folder]) {
      complain("it includes from src/" parts[2] ", which doc/architecture.md does not list above it")
    }
  }

  /^#include "\./ { complain("it includes by a relative path") }

  END { exit status }
' doc/architecture.md '{}' +
