# Heed points ZDOTDIR here. This file points it back, so zsh goes on to the user's own files.
if [[ -n ${HEED_SHELL_ZDOTDIR-} ]]; then ZDOTDIR=$HEED_SHELL_ZDOTDIR; else unset ZDOTDIR; fi
typeset -g __heed_cli=${HEED_SHELL_CLI-} __heed_running= __heed_code= __heed_due= __heed_fd=
typeset -g __heed_key=${HEED_SHELL_KEY-} __heed_program=${HEED_HOOK_CLI-}
unset HEED_SHELL_ZDOTDIR HEED_SHELL_CLI HEED_SHELL_KEY
if [[ -n $__heed_key ]]; then export HEED_SHELL_HEIR_PID=$$; fi

# Heed's code runs in hooks and widgets, after which zsh puts back $?, $_ and $pipestatus.
# Each begins by setting the user's options aside, unseen even under `set -x`.

# The marks with a key tell Heed that this shell, and no other, is at its prompt or runs a line.
__heed_tell() { builtin printf '\e]7771;%s;%s\a' "$__heed_key" "$1" >$TTY }
__heed_report() { : $(__heed_define "$1 $__heed_offer" 2>&- | HEED_SHELL_DEFINES=1 HEED_SHELL_KEY=$__heed_key HEED_SHELL_LINE=$1 $__heed_program shell-report 2>/dev/null) }

# Prints what the words of a text mean here, and the words of those meanings in turn, as invocation.DescribeShell reads it.
typeset -g __heed_offer=${HEED_SHELL_OFFER-}
unset HEED_SHELL_OFFER
__heed_define() {
  emulate -L zsh
  local -A __heed_seen
  local __heed_word __heed_text __heed_left=50 IFS=$' \t\n;&|()<>{}[]"\'`$=\\:!#%/'
  builtin printf 'limits\0\0' && builtin ulimit -a && builtin umask
  for (( ; ARGC && __heed_left; __heed_left--)); do
    if (($#1 > 16384)); then shift && continue; fi # following one such as nvm would delay the line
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

__heed_tell_prompt() {
  [[ -n $__heed_key && -n $__heed_due ]] || return 0
  (($+__heed_prompted)) || __heed_report
  typeset -g __heed_prompted= __heed_due=
  __heed_tell "$1;$__heed_code"
}

# A file that sets precmd_functions anew drops Heed's hook.
__heed_keep_hook() {
  (($precmd_functions[(I)__heed_mark_prompt])) && return
  precmd_functions+=(__heed_mark_prompt)
  __heed_begin_prompt $1
}

# The line editor calls the widget for a readable file once it waits for a key: after every precmd hook, of
# which any may ask a question, and after the shell has put text of its own on the line, as `print -z` does.
__heed_await_editor() {
  if [[ -o zle && -z $__heed_fd ]]; then
    zmodload zsh/zle && zmodload -F zsh/system b:sysopen && sysopen -r -o cloexec -u __heed_fd /dev/null || :
  fi
  [[ -o zle && -n $__heed_fd ]] && zle -N __heed_editor_waits && zle -F -w $__heed_fd __heed_editor_waits
}

__heed_editor_waits() {
  { local code=$?; emulate -L zsh +o xtrace } 2>/dev/null
  if [[ $CONTEXT == (start|cont) ]]; then
    __heed_keep_hook $code
    if [[ -n $PREBUFFER$BUFFER ]]; then __heed_tell_prompt filled-prompt; else __heed_tell_prompt prompt; fi
  elif [[ -z $__heed_running ]]; then
    # A precmd hook asks with vared. The prompt comes after its answer.
    command sleep 0.05
    return 0
  fi
  zle -F $__heed_fd
  return 0
}

# What is scheduled also runs after the precmd hooks, but as a command, which resets $pipestatus. So it serves
# only once, to put Heed's hook in its place: when the start-up files have dropped it, or there is no line editor.
typeset -g __heed_event='__heed_scheduled "$_" && : "$_"'
__heed_scheduled() {
  { local code=$?; emulate -L zsh +o xtrace } 2>/dev/null
  # During a question asked with vared, there is more in the context.
  if [[ $ZSH_EVAL_CONTEXT == sched:shfunc ]]; then
    __heed_keep_hook $code
    __heed_await_editor || __heed_tell_prompt prompt
  fi
  return code
}

# Marks go to $TTY, since some prompts capture standard output while they start.
__heed_mark_command() {
  { local code=$?; emulate -L zsh +o xtrace } 2>/dev/null
  # If the whole line was typed ahead, the editor never waited.
  __heed_keep_hook $code
  __heed_tell_prompt filled-prompt
  __heed_running=1
  print -n '\e]133;C\a' >$TTY
  __heed_await_editor || :
  [[ -n $__heed_key ]] || return 0
  __heed_report "$1"
  __heed_tell run
}

__heed_begin_prompt() {
  if [[ -n $__heed_cli ]]; then
    path=($__heed_cli ${path:#$__heed_cli})
    __heed_cli=
  fi
  if (($+HEED_SHELL_DATA)); then # that folder was only for a fish that the user's files might run
    XDG_DATA_DIRS=${XDG_DATA_DIRS/":$HEED_SHELL_DATA"/}
    [[ -n $XDG_DATA_DIRS && $XDG_DATA_DIRS != $HEED_SHELL_NO_DATA ]] || unset XDG_DATA_DIRS
    unset HEED_SHELL_DATA HEED_SHELL_NO_DATA HEED_SHELL_HEIR_KEY HEED_SHELL_HEIR_OFFER HEED_SHELL_HEIR_PID
  fi
  local unprintable=$'\xef\xbf\xbd'
  [[ -z $__heed_key ]] || __heed_tell "folder;${PWD//[[:cntrl:]]/$unprintable}"
  if [[ -n $__heed_running ]]; then print -n "\e]133;D;$1\a" >$TTY; fi
  print -n '\e]133;A\a' >$TTY
  (($preexec_functions[(I)__heed_mark_command])) || preexec_functions+=(__heed_mark_command)
  __heed_running= __heed_code=$1 __heed_due=1
}

__heed_mark_prompt() {
  { local code=$?; emulate -L zsh +o xtrace } 2>/dev/null
  __heed_begin_prompt $code
  local event=${zsh_scheduled_events[(I)*__heed_scheduled*]}
  if ((event)); then sched -$event; fi
  __heed_await_editor && return
  # With no line editor, only the last hook knows that the prompt comes next.
  if [[ $precmd_functions[-1] == __heed_mark_prompt ]]; then
    __heed_tell_prompt prompt
  else
    precmd_functions=(${precmd_functions:#__heed_mark_prompt} __heed_mark_prompt)
    sched +0 $__heed_event
  fi
}

if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then source "${ZDOTDIR:-$HOME}/.zshenv"; fi
if [[ -o interactive ]]; then
  typeset -ga precmd_functions preexec_functions
  precmd_functions+=(__heed_mark_prompt)
  zmodload zsh/sched && sched +0 "$__heed_event"
fi
