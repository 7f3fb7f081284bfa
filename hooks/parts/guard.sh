# >>> git claim guard
claim="$(git rev-parse --git-common-dir)/hooks/run-claim"
[ ! -x "$claim" ] || "$claim" hook @HOOK@ || exit 1
[ -z "${GIT_CLAIM_PROBE-}" ] || exit 0
# <<< git claim guard
