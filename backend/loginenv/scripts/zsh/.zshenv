# Heed points ZDOTDIR here. This file points it back, so zsh goes on to the user's own files.
if [[ -n ${HEED_SHELL_ZDOTDIR-} ]]; then ZDOTDIR=$HEED_SHELL_ZDOTDIR; else unset ZDOTDIR; fi
typeset -g __heed_cli=${HEED_SHELL_CLI-} __heed_running=
unset HEED_SHELL_ZDOTDIR HEED_SHELL_CLI

# Marks go to $TTY, since some prompts capture standard output while they start.
__heed_mark_command() {
  emulate -L zsh
  __heed_running=1
  print -n '\e]133;C\a' >$TTY
}

__heed_mark_prompt() {
  local code=$?
  emulate -L zsh
  if [[ -n $__heed_cli ]]; then
    path=($__heed_cli ${path:#$__heed_cli})
    __heed_cli=
  fi
  if [[ -n $__heed_running ]]; then print -n "\e]133;D;$code\a" >$TTY; fi
  __heed_running=
  print -n '\e]133;A\a' >$TTY
  (($preexec_functions[(I)__heed_mark_command])) || preexec_functions+=(__heed_mark_command)
}

if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then source "${ZDOTDIR:-$HOME}/.zshenv"; fi
if [[ -o interactive ]]; then
  typeset -ga precmd_functions preexec_functions
  precmd_functions+=(__heed_mark_prompt)
fi
