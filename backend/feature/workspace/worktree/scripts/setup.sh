# Runs $HEED_SETUP in a subshell, where exit, exec and set -e cannot end the terminal's
# shell, and then takes over the variables that it exported and the folder that it went to.
unset __heed_syntax
__heed_status=1
heed_setup_succeeded() { return "$__heed_status"; }
if [ -z "${HEED_SETUP-}" ]; then
  echo 'The set-up command held a secret, and was not saved.' >&2
  return 1
fi

# fish and oh-my-zsh have put the typed line in the title.
printf '\033]2;\a'
printf 'Set-up: %s\n' "$HEED_SETUP"
# The variables may be secrets. So the file that carries them, from 6 to 7, loses its name while it is empty.
__heed_state=$(command mktemp) || return
{
  command rm -f -- "$__heed_state"
  (
    __heed_keep() { "$HEED_HOOK_CLI" workspace worktree keep-setup; }
    trap __heed_keep EXIT
    trap 'exit 130' INT # a subshell that Ctrl+C kills would take the rest of this file with it
    eval "$HEED_SETUP"
    __heed_status=$?
    __heed_keep # the command may have set a trap of its own
    exit "$__heed_status"
  )
  __heed_status=$?
  __heed_state=$("$HEED_HOOK_CLI" workspace worktree take-setup)
} 6>>"$__heed_state" 7<"$__heed_state"
eval "$__heed_state"

if [ "$__heed_status" -ne 0 ]; then
  "$HEED_HOOK_CLI" workspace worktree drop-keys
  printf 'The set-up command failed with exit code %s.\n' "$__heed_status" >&2
elif [ -n "${__heed_key-}" ]; then
  # From here on the shell runs only the rest of its line. Package prompt reads the mark.
  case $__heed_state in *export* | *unset*) __heed_state=variables ;; *) __heed_state= ;; esac
  printf '\033]7771;%s;set-up;%s;%s\a' "$__heed_key" "$__heed_state" "$(pwd -P)" >|/dev/tty
fi
unset __heed_state
