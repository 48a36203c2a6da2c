#!/bin/sh
# What the scripts here share. Each takes RINGTAIL and its engines, and works in a fresh folder.
set -u

ringtail=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
cd "$work" || exit 1
failures=0

# expect STATUS TEXT COMMAND...: the command ends with the status, having printed the text on either
# stream.
expect() {
  wanted_status=$1 wanted_text=$2
  shift 2
  printed=$("$@" 2>&1)
  status=$?
  case $status/$printed in
  "$wanted_status"/*"$wanted_text"*) return ;;
  esac
  printf 'FAIL %s\n  expected status %s and: %s\n  got status %s and: %.2000s\n' \
    "$*" "$wanted_status" "$wanted_text" "$status" "$printed"
  failures=$((failures + 1))
}

# limited OPTION AMOUNT ARGUMENT...: runs ringtail under a ulimit.
limited() (
  ulimit "$1" "$2" && shift 2 && exec "$ringtail" "$@"
)
