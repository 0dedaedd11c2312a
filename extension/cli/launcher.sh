#!/bin/sh
# Stands in for `node` in the configuration that `pi-ask-web setup` writes, so that pi-ask-web still starts after a
# version manager has deleted a Node. The file `node-path` beside this one names the Node that set-up ran on.
#
# It must never exit with 2, since Claude Code would then block the prompt. It must `exec`, since the hooks take their
# parent process for Claude Code.

# Prints the real path of a Node that is new enough. A version manager's shim would stay in between as the parent.
check='var [major, minor] = process.versions.node.split(".").map(Number);
major > 20 || (major === 20 && minor >= 19) ? process.execPath : ""'
# For a client that the desktop has started, with a short PATH.
usual_folders="/opt/homebrew/bin:/usr/local/bin:/usr/bin:/snap/bin:$HOME/.volta/bin:$HOME/.nix-profile/bin"
command_name="$2 $3"

give_up() {
  # These two run in every turn, where the same error would be shown again and again.
  case $command_name in "hook prompt" | "hook stop") exit 0 ;; esac
  printf 'pi-ask-web: %s\n' "$1" >&2
  exit 1
}

try_node() {
  [ -x "$1" ] && node=$(NODE_OPTIONS= "$1" -p "$check" </dev/null 2>/dev/null) && [ -f "$node" ]
}

# Tries the user's other versions in the version manager's folder, newest first.
try_other_versions() {
  set --
  for rest in bin/node installation/bin/node; do
    for other in "${named%/*/"$rest"}"/*[0-9].[0-9]*.[0-9]*/"$rest"; do
      [ -O "$other" ] && set -- "$other" "$@"
    done
  done
  for other in "$@"; do
    try_node "$other" && return
  done
  return 1
}

try_folders() {
  folders="$PATH:$usual_folders:"
  while [ -n "$folders" ]; do
    folder=${folders%%:*}
    folders=${folders#*:}
    # A project controls its own packages, and any folder that is named by a relative path.
    case $folder in
      */node_modules/*) ;;
      /*) try_node "$folder/node" && return ;;
    esac
  done
  return 1
}

case $1 in
  -*) ;;
  *) [ -f "$1" ] || give_up "$1 is gone. Run set-up again from where pi-ask-web is now, or with --remove." ;;
esac

named=
IFS= read -r named 2>/dev/null <"${0%/*}/node-path"
node=$named
[ -x "$node" ] || try_other_versions || try_folders || give_up "$named is gone, and no other Node 20.19 or later was found."
# For a process that starts another after its own Node was deleted.
export PI_ASK_WEB_LAUNCHER="$0"
exec "$node" "$@"
