# Runs $HEED_SETUP in a subshell, where exit, exec and set -e cannot end the terminal's
# shell, and then takes over the variables that it exported and the folder that it went to.
unset __heed_syntax
__heed_status=1
heed_setup_succeeded() { return "$__heed_status"; }

printf 'Set-up: %s\n' "$HEED_SETUP"
__heed_state=$(command mktemp) || return
(
  __heed_keep() { "$HEED_HOOK_CLI" workspace worktree keep-setup "$__heed_state"; }
  trap __heed_keep EXIT
  eval "$HEED_SETUP"
  __heed_status=$?
  __heed_keep # the command may have set a trap of its own
  exit "$__heed_status"
)
__heed_status=$?
eval "$("$HEED_HOOK_CLI" workspace worktree take-setup "$__heed_state")"
unset __heed_state
if [ "$__heed_status" -ne 0 ]; then
  printf 'The set-up command failed with exit code %s.\n' "$__heed_status" >&2
fi
