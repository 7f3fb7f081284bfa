# >>> git claim guard
claim="$(git rev-parse --git-common-dir)/hooks/run-claim"
claim_refs=$(while read -r line; do printf '%s\n' "$line"; done)
if [ -n "$claim_refs" ]; then
  [ ! -x "$claim" ] || "$claim" hook @HOOK@ "$@" <<REFS || exit 1
$claim_refs
REFS
  exec <<REFS
$claim_refs
REFS
fi
[ -z "${GIT_CLAIM_PROBE-}" ] || exit 0
# <<< git claim guard
