#!/bin/sh
# Writes C that holds files, so that the library and the program need none at run time.
# usage: embed.sh TABLE HEADER ROOT FILE...   Each FILE is named by its path from ROOT, less a leading "rules/".
set -eu
table=$1 header=$2 root=$3
shift 3
echo "/* Made by m4/embed.sh. */"
echo "#include \"$header\""
count=0
for file; do
  echo "static const unsigned char file_${count}[] = {"
  od -An -v -tu1 "$root/$file" | sed 's/[0-9][0-9]*/&,/g'
  echo "0};"
  count=$((count + 1))
done
echo "const EmbeddedFile ${table}[] = {"
count=0
for file; do
  echo "{\"${file#rules/}\", file_$count, sizeof file_$count - 1},"
  count=$((count + 1))
done
echo "{0}};"
