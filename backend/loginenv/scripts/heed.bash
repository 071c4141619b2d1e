# Heed starts bash with --posix and ENV naming this file: the one way in to a
# login shell that comes before the user's files. It undoes both, and reads them.
builtin set +o posix
builtin shopt -u inherit_errexit 2>/dev/null
if [[ -n ${HEED_SHELL_ENV-} ]]; then ENV=$HEED_SHELL_ENV; else builtin unset ENV; fi
# POSIX mode would have chosen ~/.sh_history.
if [[ -n ${HEED_SHELL_HISTFILE-} ]]; then builtin export -n HISTFILE; fi
__heed_cli=${HEED_SHELL_CLI-}
builtin unset HEED_SHELL_ENV HEED_SHELL_HISTFILE HEED_SHELL_CLI

__heed_mark_prompt() {
  builtin local status=$? count='\#' start='\e]133;C\a'
  count=${count@P}
  if [[ $count != "${__heed_count-$count}" ]]; then builtin printf '\e]133;D;%s\a' "$status"; fi
  __heed_count=$count
  builtin printf '\e]133;A\a'
  if [[ ${PS0-} != *"$start"* ]]; then PS0=${PS0-}$start; fi
}

if [[ -r /etc/profile ]]; then builtin source /etc/profile; fi
if [[ -r ~/.bash_profile ]]; then
  builtin source ~/.bash_profile
elif [[ -r ~/.bash_login ]]; then
  builtin source ~/.bash_login
elif [[ -r ~/.profile ]]; then
  builtin source ~/.profile
fi

if [[ -n $__heed_cli && $PATH != "$__heed_cli":* ]]; then PATH=$__heed_cli:$PATH; fi
builtin unset __heed_cli
# From 5.1 each element of the array sees the last command's own status, so the user's are undisturbed.
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
  PROMPT_COMMAND=("${PROMPT_COMMAND[@]:-}" __heed_mark_prompt)
fi
