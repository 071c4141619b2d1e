# Heed passes this file to --init-command, which fish runs after the user's own files.
if test -n "$HEED_SHELL_CLI"; and test "$PATH[1]" != "$HEED_SHELL_CLI"
    set -gx PATH $HEED_SHELL_CLI $PATH
end
set -e HEED_SHELL_CLI
set -e HEED_SHELL_SCRIPT

# From version 4, fish marks its prompts and commands itself.
if string match -q '3.*' -- $version
    function __heed_mark_prompt --on-event fish_prompt
        printf '\e]133;A\a'
    end
    function __heed_mark_command --on-event fish_preexec
        printf '\e]133;C\a'
    end
    function __heed_mark_end --on-event fish_postexec
        printf '\e]133;D;%s\a' $status
    end
end
