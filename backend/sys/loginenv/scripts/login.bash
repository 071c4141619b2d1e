# Reads the files of a login bash, and then ~/.bashrc, which is what Linux terminals read. Either may source
# the other, and neither is to run twice. Only a DEBUG trap sees every way in which a file can be sourced.
__heed_watch() {
  builtin set -T
  builtin trap -- "{ if [[ \${BASH_SOURCE-} -ef \$__heed_watched ]]; then $2; fi; } 2>/dev/null" DEBUG
  __heed_watched=$1 __heed_trap=$(builtin trap -p DEBUG)
}

# It fails if the user's files have set a trap of their own meanwhile, which stays.
__heed_unwatch() {
  [[ -n $__heed_watched ]] || builtin return 0
  __heed_watched=
  if [[ $(builtin trap -p DEBUG) == "$__heed_trap" ]]; then builtin trap - DEBUG && __heed_trap=; fi
  builtin shopt -q extdebug || builtin set +T
  [[ -z $__heed_trap ]]
}

__heed_mentions() { [[ -f $1 && -r $1 && $(<"$1") == *"$2"* ]]; }

# A file may set PATH anew, as Debian's /etc/profile does, and the next may exec another shell.
__heed_keep_path() {
  if [[ -n ${__heed_cli-} && :${PATH-}: != *:"$__heed_cli":* ]]; then PATH=${PATH:+$PATH:}$__heed_cli; fi
}

__heed_rc=${HEED_SHELL_RC-} __heed_watched= __heed_profile=
builtin unset HEED_SHELL_RC
if [[ -n $__heed_rc && -r $__heed_rc ]]; then __heed_watch "$__heed_rc" '__heed_rc=; __heed_unwatch "$_"'; fi
if [[ -r /etc/profile ]]; then builtin source /etc/profile; fi
__heed_keep_path
for __heed_file in ~/.profile ~/.bash_login ~/.bash_profile; do
  if [[ -r $__heed_file ]]; then __heed_profile=$__heed_file; fi
done
if [[ -n $__heed_profile ]]; then builtin source "$__heed_profile"; fi
__heed_status=$?
if ! __heed_unwatch && __heed_mentions "$__heed_profile" bashrc; then __heed_rc=; fi

if [[ -n $__heed_rc && -r $__heed_rc ]]; then
  __heed_keep_path
  if [[ -z $(builtin trap -p DEBUG) ]] && __heed_mentions "$__heed_rc" "${__heed_profile##*/}"; then
    __heed_watch "$__heed_profile" 'builtin return 0'
  fi
  builtin source "$__heed_rc"
  __heed_status=$?
  __heed_unwatch || :
fi
builtin unset -f __heed_watch __heed_unwatch __heed_mentions __heed_keep_path
builtin unset __heed_trap __heed_file __heed_profile __heed_rc
