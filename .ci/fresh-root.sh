#!/bin/bash
# Runs the README's two commands on a clone of HEAD, in a new minimal Debian system that has none of the dependencies.
# It is not a stage of .ci/run, because it downloads a system and needs root, debootstrap and the right to chroot.
# usage: .ci/fresh-root.sh [FOLDER]   The system is made in a new folder within that one, and deleted afterwards.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
# shellcheck source=.ci/common.sh
. .ci/common.sh

((EUID == 0)) || fail "run this as root"
command -v debootstrap >/dev/null || fail "install debootstrap"

# The release is this machine's, and so is the mirror.
release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
# shellcheck disable=SC2016 # apt expands this.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Codename: $release" | sed -n 1p)
[[ $mirror ]] || fail "apt has no Debian source for '$release'. This needs a Debian machine, after apt-get update"

root=$(realpath "$(mktemp -d "${1:-${TMPDIR:-/tmp}}/cantrip-root.XXXXXX")")
chmod 755 "$root"

clean_up() {
  ! grep -F " $root/" /proc/mounts || fail "those are still mounted, so $root is left in place"
  rm -rf --one-file-system "$root"
}
trap clean_up EXIT

# Every mount is made in a namespace of its own, and ends with it.
unshare --mount debootstrap --variant=minbase "$release" "$root" "$mirror" >"$root/bootstrap.log" ||
  fail "debootstrap: $(tail "$root/bootstrap.log")"
apt-config dump | sed -En '/^Acquire::(https?::Proxy|Check-)/p' >"$root/etc/apt/apt.conf.d/90mirror"
# A real system has this file, but debootstrap does not write it.
echo '127.0.0.1 localhost' >"$root/etc/hosts"
git clone -q --no-hardlinks . "$root/cantrip"

# shellcheck disable=SC2016 # The inner shell expands this.
unshare --mount sh -ec '
  mount -t proc proc "$0/proc"
  mount -t devpts -o newinstance,ptmxmode=666 devpts "$0/dev/pts"
  exec env -i PATH=/usr/sbin:/usr/bin HOME=/root ${http_proxy:+http_proxy="$http_proxy"} \
    chroot "$0" sh -ec "cd /cantrip; ./quickstart run; ./quickstart test"
' "$root"
echo "Both commands work in a fresh Debian $release."
