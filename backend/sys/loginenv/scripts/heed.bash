# Heed starts bash with --posix and ENV naming this file: the one way in to a
# login shell that comes before the user's files. It undoes both, and reads them.
builtin set +o posix
builtin shopt -u inherit_errexit 2>/dev/null
if [[ -n ${HEED_SHELL_ENV-} ]]; then ENV=$HEED_SHELL_ENV; else builtin unset ENV; fi
# POSIX mode would have chosen ~/.sh_history.
if [[ -n ${HEED_SHELL_HISTFILE-} ]]; then builtin export -n HISTFILE; fi
__heed_cli=${HEED_SHELL_CLI-} __heed_key=${HEED_SHELL_KEY-} __heed_program=${HEED_HOOK_CLI-} __heed_files=${HEED_SHELL_FILES-}
builtin unset HEED_SHELL_ENV HEED_SHELL_HISTFILE HEED_SHELL_CLI HEED_SHELL_KEY HEED_SHELL_FILES
if [[ -n $__heed_key ]]; then builtin export HEED_SHELL_HEIR_PID=$$; fi

__heed_mark_prompt() {
  builtin local status=$? count='\#' start='\e]133;C\a'
  count=${count@P}
  if [[ $count != "${__heed_count-$count}" ]]; then builtin printf '\e]133;D;%s\a' "$status"; fi
  __heed_count=$count
  builtin printf '\e]133;A\a'
  if [[ ${PS0-} != *"$start"* ]]; then PS0=${PS0-}$start; fi
}

# The marks with a key tell Heed that this shell, and no other, is at its prompt or runs a line.
__heed_tell() { builtin printf '\e]7771;%s;%s\a' "$__heed_key" "$1" >|/dev/tty; }
__heed_report() {
  __heed_define "${1-} $__heed_offer" 2>/dev/null |
    HEED_SHELL_DEFINES=1 HEED_SHELL_KEY=$__heed_key HEED_SHELL_LINE=${1-} HEED_SHELL_STALE=${2-} "$__heed_program" shell-report 2>/dev/null
}

# Prints what the words of a text mean here, and the words of those meanings in turn, as invocation.DescribeShell reads it.
# It runs in a pipe, so it leaves nothing behind.
__heed_offer=${HEED_SHELL_OFFER-}
builtin unset HEED_SHELL_OFFER
__heed_define() {
  builtin set -f +eu
  __heed_seen=' ' __heed_left=50 IFS=$' \t\n;&|()<>{}[]"\'`$=\\:!#%/'
  builtin printf 'limits\0\0' && builtin ulimit -a && builtin umask
  for (( ; $# && __heed_left; __heed_left--)); do
    if ((${#1} > 16384)); then builtin shift && continue; fi # following one such as nvm would delay the line
    for __heed_word in $1; do
      if [[ -z $__heed_word || $__heed_seen == *" $__heed_word "* ]]; then continue; fi
      if [[ ${BASH_ALIASES[$__heed_word]-} ]]; then
        builtin set -- "$@" "${BASH_ALIASES[$__heed_word]}"
        builtin printf '\0alias\0%s\0%s' "$__heed_word" "${!#}" && __heed_seen+="$__heed_word "
      fi
      if builtin declare -F -- "$__heed_word" >/dev/null; then
        builtin set -- "$@" "$(builtin declare -f -- "$__heed_word")"
        builtin printf '\0function\0%s\0%s' "$__heed_word" "${!#}" && __heed_seen+="$__heed_word "
      fi
      if [[ $__heed_word != *[![:alnum:]_]* && $__heed_word != [0-9]* && ${!__heed_word+set} ]]; then
        builtin printf '\0variable\0%s\0' "$__heed_word" && builtin declare -p -- "$__heed_word"
      fi
    done
    builtin shift
  done
}

__heed_tell_prompt() {
  builtin local status=$? kind=bare-prompt start='${__heed_key:+$({ __heed_tell_line; } 2>/dev/null)}'
  if [[ -z ${__heed_history+set} ]]; then : "$(__heed_report)"; fi
  __heed_history=${HISTCMD-}
  if ((__heed_version >= 404)) && builtin shopt -q promptvars; then
    kind=prompt
    if [[ ${PS0-} != *"$start"* ]]; then PS0=$start${PS0-}; fi
  fi
  __heed_tell "folder;${PWD//[[:cntrl:]]/$'\xef\xbf\xbd'}"
  __heed_tell "$kind;$status"
}

# Only the history has the line as it was typed. It does not grow for a repeated line, or one that the user hides.
__heed_tell_line() {
  builtin local entry='' line='' stale='' pattern='^ *([0-9]+)[ *] (.*)$'
  if [[ -o history ]]; then entry=$(HISTTIMEFORMAT='' builtin history 1); fi
  if [[ $entry =~ $pattern ]]; then
    if [[ ${BASH_REMATCH[1]} != "$__heed_history" ]]; then stale=1; fi
    if [[ -z $stale || -z ${HISTIGNORE-} ]]; then line=${BASH_REMATCH[2]}; fi
  fi
  __heed_report "$line" "$stale" || :
  __heed_tell run
}

if [[ $__heed_files == profile ]]; then
  builtin source "${BASH_SOURCE%/*}/login.bash"
else
  if [[ $__heed_files == rc && -r /etc/bash.bashrc ]]; then builtin source /etc/bash.bashrc; fi
  if [[ $__heed_files == rc && -r ~/.bashrc ]]; then builtin source ~/.bashrc; fi
  __heed_status=$?
fi

# This folder was only for a fish that the user's files might run.
if [[ -n ${XDG_DATA_DIRS-} && -n ${HEED_SHELL_DATA-} ]]; then XDG_DATA_DIRS=${XDG_DATA_DIRS/":$HEED_SHELL_DATA"/}; fi
if [[ ${XDG_DATA_DIRS-} == "${HEED_SHELL_NO_DATA-}" ]]; then builtin unset XDG_DATA_DIRS; fi
if [[ -n $__heed_cli && $PATH != "$__heed_cli":* ]]; then PATH=$__heed_cli:$PATH; fi
builtin unset __heed_cli __heed_files HEED_SHELL_RC HEED_SHELL_DATA HEED_SHELL_NO_DATA HEED_SHELL_HEIR_KEY HEED_SHELL_HEIR_OFFER HEED_SHELL_HEIR_PID
__heed_version=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))
# From 5.1 each element of the array sees the last command's own status, so the user's are undisturbed.
# The error output is where `set -x` would show Heed's commands.
if ((__heed_version >= 501)); then
  PROMPT_COMMAND=("${PROMPT_COMMAND[@]:-}" '{ __heed_mark_prompt; } 2>/dev/null' ${__heed_key:+'{ __heed_tell_prompt; } 2>/dev/null'})
else
  PROMPT_COMMAND=${PROMPT_COMMAND-}$'\n''{ ${__heed_key:+__heed_tell_prompt}; } 2>/dev/null'
fi

# The first prompt shows how the user's own files ended.
__heed_end() { builtin return "$__heed_status"; }
__heed_end && :
