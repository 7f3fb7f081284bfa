#!/bin/sh
# Made by `git claim install`. Starts git-claim for this clone's hooks, whatever is on PATH.
program=@PROGRAM@
for node in @NODES@ "$(command -v node)" ""; do [ ! -x "$node" ] || break; done
if [ -f "$program" ] && [ -n "$node" ]; then
  "$node" "$program" "$@"
elif command -v git-claim >/dev/null; then
  git-claim "$@"
else
  echo "claim: not checked: git-claim or Node is gone; install it again, or delete $0" >&2
fi
# Only a refusal stops git. A crash does not.
[ $? -ne 2 ]
