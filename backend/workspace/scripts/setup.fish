# Runs $HEED_SETUP in another fish, where exit and exec cannot end the terminal's shell,
# and then takes over the variables that it exported and the folder that it went to.
set --erase __heed_syntax
set --global __heed_status 1
function heed_setup_succeeded
    return $__heed_status
end

printf 'Set-up: %s\n' "$HEED_SETUP"
set --local state (command mktemp); or exit
set --local fish (status fish-path)
# The other fish reads the user's files again, which must not change the PATH that this one has.
__heed_state=$state __heed_path="$PATH" $fish --init-command='
    set PATH (string split : -- $__heed_path[1])
    function __heed_keep --on-event fish_exit
        $HEED_HOOK_CLI workspace worktree keep-setup $__heed_state
    end' --command='eval $HEED_SETUP'
set __heed_status $status
$HEED_HOOK_CLI workspace worktree take-setup --fish $state | source
if test $__heed_status -ne 0
    printf 'The set-up command failed with exit code %s.\n' $__heed_status >&2
end
