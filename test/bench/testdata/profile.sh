# The shell of every terminal that is measured. Its prompt starts with a magenta bar.
bar() { printf '\e[0;48;5;%sm\e[K\e[0m' "$1"; }
PS1='\[\e[0;48;5;201m\e[K\e[0m\]\nready$ '
unset HISTFILE PROMPT_COMMAND
export PATH=$HOME/bin:/usr/bin:/bin # the ssh of the remote rows is in ~/bin

# hold takes the prompt off the screen, and waits for the Enter that starts the clock.
hold() {
	clear
	read -r
}

flood() { cat ~/flood; }

endless() { while flood; do :; done; }

# play leaves the replies to the casts' queries unread until the bar is painted.
play() {
	stty -icanon -echo -opost min 0 time 3
	cat ~/casts
	printf '\ec'
	bar 201
	cat >/dev/null
	stty sane
	: >~/played
}

# blink turns a bar on and off, once for each key.
blink() {
	stty -echo
	clear
	while read -rn 1 && bar 201 && read -rn 1; do printf '\e[K'; done
}
