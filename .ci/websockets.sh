# Runs the tests of the server's sockets on libwebsockets 4.3, from conda-forge. The stage 'test' uses the system's.
# To try other versions too, list the folders that they are installed under in LIBWEBSOCKETS_PREFIXES.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

root=$PWD
work=$root/build-ci/websockets

# Without its dependencies, it uses the same libuv and OpenSSL as the rest of the program.
if [[ ! -f $work/4.3/installed ]]; then
  command -v micromamba >/dev/null || fail "this stage needs micromamba, to get libwebsockets from conda-forge"
  rm -rf "$work/4.3"
  env -u XDG_CACHE_HOME micromamba create -q -y -p "$work/4.3" --override-channels -c conda-forge --no-deps \
    libwebsockets=4.3
  touch "$work/4.3/installed"
fi

# relink PREFIX FOLDER: only net/ uses the library. Its new objects come first, so the linker leaves out the old ones.
relink() {
  rm -rf "$2"
  mkdir -p "$2/tests/server"
  # shellcheck disable=SC2046 # One word for each flag.
  (cd "$2" && cc -c -std=c11 -O1 -Wall -Werror -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -I"$1/include" \
    -I"$root"/{build,include,src} $(pkg-config --cflags libuv jansson) "$root"/src/server/net/*.c)
  for program in cantrip tests/server/host; do
    local name=${program//\//_}
    make_in build "$program"
    make_in build -f Makefile -f - "$2/$program" <<END
$2/$program: ; @\$(LINK) $2/*.o -L$1/lib -Wl,-rpath,$1/lib \$(${name}_OBJECTS) \$(${name}_LDADD) \$(LIBS)
END
    [[ $(ldd "$2/$program") == *"$1/lib/libwebsockets"* ]] || fail "$program does not use the library in $1"
  done
}

build_fast
for prefix in "$work/4.3" ${LIBWEBSOCKETS_PREFIXES-}; do
  echo "-- libwebsockets $(pkg-config --modversion "$prefix/lib/pkgconfig/libwebsockets.pc")"
  folder=$work/with-${prefix##*/}
  relink "$prefix" "$folder"
  for tests in sockets transports; do
    (cd "$folder" && "$root/tests/server/run.sh" "$root/tests/server/$tests.py")
  done
done
