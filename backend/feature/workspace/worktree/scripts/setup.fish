# Runs $HEED_SETUP in another fish, where exit and exec cannot end the terminal's shell,
# and then takes over the variables that it exported and the folder that it went to.
set --erase __heed_syntax
set --global __heed_status 1
function heed_setup_succeeded
    return $__heed_status
end
if test -z "$HEED_SETUP"
    echo 'The set-up command held a secret, and was not saved.' >&2
    exit 1
end

# fish and oh-my-zsh have put the typed line in the title.
printf '\033]2;\a'
printf 'Set-up: %s\n' "$HEED_SETUP"
# The variables may be secrets. So the file that carries them, from 6 to 7, loses its name while it is empty.
set --local state (command mktemp); or exit
set --local fish (status fish-path)
set --local changes
set --local control interactive
status is-full-job-control; and set control full
status is-no-job-control; and set control none
begin
    command rm -f -- $state
    # A file that is read has no job control, so Ctrl+Z would leave this shell waiting.
    status job-control full
    # A job that is suspended leaves $status as it was, so that is first set to what other shells give.
    set __heed_status 148
    heed_setup_succeeded
    # A job that Ctrl+C kills would take the rest of this file with it, so sh stands between.
    # The other fish reads the user's files again, which must not change the PATH that this one has.
    __heed_path="$PATH" /bin/sh -c 'trap "exit 130" INT; "$@"; exit' sh $fish --init-command='
        set PATH (string split : -- $__heed_path[1])
        function __heed_keep --on-event fish_exit
            $HEED_HOOK_CLI workspace worktree keep-setup
        end' --command='eval $HEED_SETUP'
    set __heed_status $status
    status job-control $control
    $HEED_HOOK_CLI workspace worktree take-setup --fish | read --null changes
end 6>>$state 7<$state
printf '%s\n' $changes | source

if test $__heed_status -ne 0
    $HEED_HOOK_CLI workspace worktree drop-keys
    printf 'The set-up command failed with exit code %s.\n' $__heed_status >&2
else if set --query __heed_key
    # From here on the shell runs only the rest of its line. Package prompt reads the mark.
    if string match --quiet --regex 'export|--erase' -- "$changes"
        __heed_tell 'set-up;variables;'(pwd -P)
    else
        __heed_tell 'set-up;;'(pwd -P)
    end
end
