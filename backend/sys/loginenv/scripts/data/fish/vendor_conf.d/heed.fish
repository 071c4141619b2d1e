# A fish reads this if the start-up file of another shell runs it, as with `exec fish`. Heed
# names this folder in XDG_DATA_DIRS only while those files are read, and it is taken out here.
if set -q HEED_SHELL_DATA
    set -l others (string replace -- ":$HEED_SHELL_DATA" '' "$XDG_DATA_DIRS")
    if test "$others" = "$HEED_SHELL_NO_DATA"
        set -e XDG_DATA_DIRS
    else
        set -gx XDG_DATA_DIRS $others
    end
    # Only a fish that has taken the shell's very place speaks for the terminal.
    if test "$HEED_SHELL_HEIR_PID" = $fish_pid
        set -g __heed_heir (string replace -r '[^/]*$' heed.fish -- $HEED_SHELL_DATA) "$HEED_SHELL_HEIR_KEY" "$HEED_SHELL_HEIR_OFFER"
    end
    for __heed_name in DATA NO_DATA HEIR_KEY HEIR_OFFER HEIR_PID
        set -e HEED_SHELL_$__heed_name
    end
    set -e __heed_name

    # The user's own files come after this one, and may set PATH anew.
    function __heed_keep_path --on-event fish_prompt
        functions -e __heed_keep_path
        set -l folder (string replace -r '/[^/]*$' '' -- "$HEED_HOOK_CLI")
        test -z "$folder"; or contains -- $folder $PATH; or set -gx PATH $folder $PATH
        if set -q __heed_heir
            set -g HEED_SHELL_KEY $__heed_heir[2]
            set -g HEED_SHELL_OFFER $__heed_heir[3]
            source $__heed_heir[1]
            set -e __heed_heir
            __heed_tell_prompt # its handler comes too late for this prompt
        end
    end
end
