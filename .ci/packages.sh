# Installs every package that the other stages need.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

packages=(
  autoconf automake gcc git libc6-dev libtool make pkg-config
  check gettext libedit-dev libjansson-dev libuv1-dev python3
  libsqlite3-dev libssl-dev libwebsockets-dev libwebsockets-evlib-uv
  libpq-dev postgresql
  node-ws nodejs python3-jsonschema python3-websockets
  clang clang-format clang-tidy pycodestyle pyflakes3 shellcheck valgrind
  g++ gawk mandoc mawk original-awk
  gcc-mingw-w64-x86-64-win32 libclang-rt-dev-wasm32 lld wasi-libc
  chromium fonts-dejavu-core
  clips lua5.4 luajit
  libmono-system-core4.0-cil mono-runtime
)
if [[ $(uname -m) == x86_64 ]]; then
  packages+=(gcc-multilib)
fi

# A Node.js from elsewhere brings its own npm, and Debian's would conflict with it.
command -v npm >/dev/null || packages+=(npm)

install_packages() {
  # The simulation also knows a package that is installed under a newer name.
  if plan=$(apt-get --simulate install --no-upgrade --no-install-recommends "${packages[@]}" 2>/dev/null) &&
    ! grep -q '^Inst ' <<<"$plan"; then
    echo "All packages are installed."
    return
  fi

  local as_root=()
  if ((EUID != 0)); then
    as_root=(sudo)
  fi
  echo "Installing whichever of these is missing: ${packages[*]}"
  "${as_root[@]}" apt-get -qq update || echo "The package lists could not all be updated."
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install -y --no-upgrade --no-install-recommends "${packages[@]}"
}

# Debian's Neovim is too old. Only the program itself goes on the path, and not the tools that come with it.
install_neovim() {
  command -v micromamba >/dev/null || fail "this stage needs micromamba, to get Neovim from conda-forge"
  rm -rf "$neovim"
  env -u XDG_CACHE_HOME micromamba create -q -y -p "$neovim" --override-channels -c conda-forge 'nvim>=0.11'
  mkdir "$neovim/path"
  ln -s ../bin/nvim "$neovim/path/nvim"
}

install_packages
[[ -x $neovim/path/nvim ]] || install_neovim
npm ci --prefix tests/web --ignore-scripts --no-audit --no-fund
