# A fish reads this if the start-up file of another shell runs it, as with `exec fish`. Heed
# names this folder in XDG_DATA_DIRS only while those files are read, and it is taken out here.
if set -q HEED_SHELL_DATA
    set -l others (string replace -- ":$HEED_SHELL_DATA" '' "$XDG_DATA_DIRS")
    if test "$others" = "$HEED_SHELL_NO_DATA"
        set -e XDG_DATA_DIRS
    else
        set -gx XDG_DATA_DIRS $others
    end
    set -e HEED_SHELL_DATA
    set -e HEED_SHELL_NO_DATA

    # The user's own files come after this one, and may set PATH anew.
    function __heed_keep_path --on-event fish_prompt
        functions -e __heed_keep_path
        set -l folder (string replace -r '/[^/]*$' '' -- "$HEED_HOOK_CLI")
        test -z "$folder"; or contains -- $folder $PATH; or set -gx PATH $folder $PATH
    end
end
