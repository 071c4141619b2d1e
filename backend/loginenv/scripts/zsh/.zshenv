# Heed points ZDOTDIR here. This file points it back, so zsh goes on to the user's own files.
if [[ -n ${HEED_SHELL_ZDOTDIR-} ]]; then ZDOTDIR=$HEED_SHELL_ZDOTDIR; else unset ZDOTDIR; fi
typeset -g __heed_cli=${HEED_SHELL_CLI-} __heed_running= __heed_code=
typeset -g __heed_key=${HEED_SHELL_KEY-} __heed_program=${HEED_HOOK_CLI-}
unset HEED_SHELL_ZDOTDIR HEED_SHELL_CLI HEED_SHELL_KEY

# The marks with a key tell Heed that this shell, and no other, is at its prompt or runs a line.
__heed_tell() { print -n "\e]7771;$__heed_key;$1\a" >$TTY }
__heed_report() { : $(__heed_define "$1 $__heed_offer" 2>&- | HEED_SHELL_DEFINES=1 HEED_SHELL_KEY=$__heed_key HEED_SHELL_LINE=$1 $__heed_program shell-report 2>/dev/null) }

# Prints what the words of a text mean here, and the words of those meanings in turn, as origin.DescribeShell reads it.
typeset -g __heed_offer=${HEED_SHELL_OFFER-}
unset HEED_SHELL_OFFER
__heed_define() {
  emulate -L zsh
  local -A __heed_seen
  local __heed_word __heed_text __heed_left=50 IFS=$' \t\n;&|()<>{}[]"\'`$=\\:!#%/'
  builtin printf 'limits\0\0' && builtin ulimit -a && builtin umask
  for (( ; ARGC && __heed_left; __heed_left--)); do
    for __heed_word in ${=1}; do
      [[ -n $__heed_word && -z ${__heed_seen[$__heed_word]} ]] || continue
      __heed_seen[$__heed_word]=1
      __heed_text=${aliases[$__heed_word]}${galiases[$__heed_word]}
      [[ -z $__heed_text ]] || { argv+=($__heed_text); builtin printf '\0alias\0%s\0%s' $__heed_word $__heed_text }
      if [[ ${functions[$__heed_word]} == 'builtin autoload -X'* ]]; then builtin autoload +X -- $__heed_word; fi
      __heed_text=${functions[$__heed_word]}
      [[ -z $__heed_text ]] || { argv+=($__heed_text); builtin printf '\0function\0%s\0%s' $__heed_word $__heed_text }
      [[ ${parameters[$__heed_word]:-special} == *special* ]] || builtin printf '\0variable\0%s\0%s' $__heed_word "${(P)__heed_word}"
    done
    shift
  done
}

# What is scheduled runs after every precmd hook, of which any may ask a question. It also runs
# during a question asked with vared, and then has more in its context.
__heed_tell_prompt() {
  emulate -L zsh
  [[ $ZSH_EVAL_CONTEXT == sched:shfunc ]] || return 0
  (($+__heed_prompted)) || __heed_report
  typeset -g __heed_prompted=
  __heed_tell "prompt;$__heed_code"
}

# A file that sets precmd_functions anew drops Heed's hook.
__heed_keep_hook() {
  emulate -L zsh
  [[ $ZSH_EVAL_CONTEXT == sched:shfunc ]] && ! (($precmd_functions[(I)__heed_mark_prompt])) || return 0
  precmd_functions+=(__heed_mark_prompt)
  __heed_mark_prompt
}

# Marks go to $TTY, since some prompts capture standard output while they start.
__heed_mark_command() {
  emulate -L zsh
  __heed_running=1
  print -n '\e]133;C\a' >$TTY
  [[ -n $__heed_key ]] || return 0
  __heed_report "$1"
  __heed_tell run
  sched +0 __heed_keep_hook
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
  __heed_code=$code
  [[ -z $__heed_key ]] || sched +0 __heed_tell_prompt
}

if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then source "${ZDOTDIR:-$HOME}/.zshenv"; fi
if [[ -o interactive ]]; then
  typeset -ga precmd_functions preexec_functions
  precmd_functions+=(__heed_mark_prompt)
  zmodload zsh/sched && sched +0 __heed_keep_hook
fi
