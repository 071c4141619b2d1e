# Heed passes this file to --init-command, which fish runs after the user's own files.
if test -n "$HEED_SHELL_CLI"; and test "$PATH[1]" != "$HEED_SHELL_CLI"
    set -gx PATH $HEED_SHELL_CLI $PATH
end
set -e HEED_SHELL_CLI
set -e HEED_SHELL_SCRIPT

# The marks with a key tell Heed that this shell, and no other, is at its prompt or runs a line.
if set -q HEED_SHELL_KEY
    set -g __heed_key $HEED_SHELL_KEY
    set -g __heed_program $HEED_HOOK_CLI
    set -e HEED_SHELL_KEY

    function __heed_tell
        printf '\e]7771;%s;%s\a' $__heed_key $argv[1] >/dev/tty
    end
    function __heed_report
        set -lx HEED_SHELL_KEY $__heed_key
        set -lx HEED_SHELL_LINE "$argv"
        set -lx HEED_SHELL_DEFINES 1
        # In a substitution it is no job, so the shell keeps the terminal.
        test -x $__heed_program; and set -l nothing (__heed_define "$argv $__heed_offer" 2>/dev/null | $__heed_program shell-report 2>/dev/null)
    end

    # Prints what the words of a text mean here, and the words of those meanings in turn, as invocation.DescribeShell reads it.
    set -g __heed_offer $HEED_SHELL_OFFER
    set -e HEED_SHELL_OFFER
    function __heed_define
        printf 'limits\0\0'; ulimit -a; umask
        set -l __heed_seen
        while set -q argv[1]; and not set -q __heed_seen[50]
            for __heed_word in (string match -ra -- '\w[\w.+-]*' $argv[1])
                contains -- $__heed_word $__heed_seen; and continue
                functions -q -- $__heed_word; or continue
                set -a __heed_seen $__heed_word
                # Fish's own functions are the same in every shell.
                string match -qr -- "^(embedded:|\Q$__fish_data_dir\E/functions/)" (functions --details -- $__heed_word); and continue
                set -a argv (functions -- $__heed_word | string match -rv '^\s*#' | string collect)
                printf '\0function\0%s\0%s' $__heed_word $argv[-1]
            end
            for __heed_word in (string match -ra -- '(?<=\$)\w+' $argv[1])
                if set -qg $__heed_word; or set -qU $__heed_word
                    printf '\0variable\0%s\0%s' $__heed_word "$$__heed_word"
                end
            end
            set -e argv[1]
        end
    end
    function __heed_tell_prompt --on-event fish_prompt
        set -l code $status
        set -q __heed_prompted; or __heed_report
        set -g __heed_prompted
        __heed_tell "folder;"(string replace -ra '[[:cntrl:]]' \ufffd -- $PWD)
        # A command may have left text for this prompt with `commandline`.
        set -l text (commandline)
        if test -n "$text"
            __heed_tell "filled-prompt;$code"
        else
            __heed_tell "prompt;$code"
        end
    end
    function __heed_tell_cleared --on-event fish_cancel
        __heed_tell "prompt;$status"
    end
    function __heed_tell_line --on-event fish_preexec
        # Ctrl+C here ends only this function. Heed sees that the second mark is missing, and passes the key on.
        __heed_tell entered
        __heed_report $argv[1]
        __heed_tell run
    end
end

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
