#!/bin/sh
# Makes sure that the system has what a make target needs: setup.sh build|test|agents|screenshots|bench
# On Debian and Ubuntu it installs what is missing; elsewhere it prints the command.
set -eu

# One need a line: the target, how to detect it, then its package for apt, dnf, pacman and brew.
# A dash means that this system does without it.
needs='
build        command:cc                    build-essential         gcc                          base-devel         -
build        command:pkg-config            pkg-config              pkgconf-pkg-config           pkgconf            -
build        library:gtk+-3.0              libgtk-3-dev            gtk3-devel                   gtk3               -
build        library:webkit2gtk-4.1        libwebkit2gtk-4.1-dev   webkit2gtk4.1-devel          webkit2gtk-4.1     -
test         command:Xvfb                  xvfb                    xorg-x11-server-Xvfb         xorg-server-xvfb   -
test         command:setxkbmap             x11-xkb-utils           setxkbmap                    xorg-setxkbmap     -
test         command:openbox               openbox                 openbox                      openbox            -
test         command:xdotool               xdotool                 xdotool                      xdotool            -
test         command:wmctrl                wmctrl                  wmctrl                       wmctrl             -
test         command:xclip                 xclip                   xclip                        xclip              -
test         command:sway                  sway                    sway                         sway               -
test         command:wtype                 wtype                   wtype                        wtype              -
test         command:grim                  grim                    grim                         grim               -
test         command:wl-copy               wl-clipboard            wl-clipboard                 wl-clipboard       -
test         command:dbus-daemon           dbus                    dbus-daemon                  dbus               -
test         command:dunst                 dunst                   dunst                        dunst              -
test         command:pipewire              pipewire-bin            pipewire                     pipewire           -
test         command:pw-play               pipewire-bin            pipewire-utils               pipewire-audio     -
test         command:paplay                pulseaudio-utils        pulseaudio-utils             libpulse           -
test         command:ibus-daemon           ibus                    ibus                         ibus               -
test         gtk-module:im-ibus            ibus-gtk3               ibus-gtk3                    ibus               -
test         ibus-engine:hangul            ibus-hangul             ibus-hangul                  ibus-hangul        -
test         command:git                   git                     git                          git                git
test         command:gio                   libglib2.0-bin          glib2                        glib2              -
test         command:chromium              chromium                chromium                     chromium           chromium
test         command:ps                    procps                  procps-ng                    procps-ng          -
test         command:curl                  curl                    curl                         curl               -
test         command:lsof                  lsof                    lsof                         lsof               -
test         command:zsh                   zsh                     zsh                          zsh                zsh
test         command:fish                  fish                    fish                         fish               fish
test         command:tmux                  tmux                    tmux                         tmux               tmux
test         command:vim                   vim                     vim-enhanced                 vim                vim
test         command:less                  less                    less                         less               less
test         command:htop                  htop                    htop                         htop               htop
test         command:bwrap                 bubblewrap              bubblewrap                   bubblewrap         -
test         command:ssh                   openssh-client          openssh-clients              openssh            -
test         command:sshd                  openssh-server          openssh-server               openssh            -
agents       command:ip                    iproute2                iproute                      iproute2           -
agents       command:unshare               util-linux              util-linux                   util-linux         -
agents       command:socat                 socat                   socat                        socat              -
screenshots  command:pngquant              pngquant                pngquant                     pngquant           -
bench        command:alacritty             alacritty               alacritty                    alacritty          -
bench        command:xfce4-terminal        xfce4-terminal          xfce4-terminal               xfce4-terminal     -
bench        command:strace                strace                  strace                       strace             -
'

sshd_off=/etc/ssh/sshd_not_to_be_run

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

present() {
	case $1 in
	command:chromium) has chromium-headless-shell || has chromium || has chromium-browser || has google-chrome ;;
	command:sshd) has sshd || [ -x /usr/sbin/sshd ] ;;
	command:*) has "${1#*:}" ;;
	library:*) pkg-config --exists "${1#*:}" 2>/dev/null ;;
	gtk-module:*) find /usr/lib*/gtk-3.0 /usr/lib/*/gtk-3.0 -name "${1#*:}.so" 2>/dev/null | grep -q . ;;
	ibus-engine:*) [ -f "/usr/share/ibus/component/${1#*:}.xml" ] ;;
	esac
}

check_toolchains() {
	has go || fail "Heed needs Go: https://go.dev/dl/"
	has npm || fail "Heed needs Node.js 20.19 or later, with npm: https://nodejs.org/"
	if [ "$(uname)" = Darwin ] && ! xcode-select -p >/dev/null 2>&1; then
		fail "Heed needs Apple's command line tools. Run:" "  xcode-select --install"
	fi
}

package_manager() {
	if [ "$(uname)" = Darwin ]; then
		echo brew
		return
	fi
	for manager in apt-get dnf pacman; do
		if has $manager; then
			echo $manager
			return
		fi
	done
	echo unknown
}

missing_packages() {
	echo "$needs" | while read -r group probe apt dnf pacman brew; do
		if [ "$group" != "$1" ] || present "$probe"; then continue; fi
		case $2 in
		dnf) package=$dnf ;;
		pacman) package=$pacman ;;
		brew) package=$brew ;;
		*) package=$apt ;;
		esac
		[ "$package" = - ] || printf ' %s' "$package"
	done
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Debian starts an sshd that it installs, open to the network, and again at each boot. The tests run their own.
keep_sshd_off() {
	[ ! -e $sshd_off ] || return 0
	echo "The tests need the sshd program. Its service will be neither started nor enabled."
	as_root mkdir -p /etc/ssh
	as_root touch $sshd_off
	trap disable_sshd EXIT
}

# If this fails, the file stays, and goes on keeping the service off.
disable_sshd() {
	[ ! -e /etc/init.d/ssh ] || as_root update-rc.d ssh disable
	! has systemctl || as_root systemctl --quiet disable ssh.service ssh.socket
	as_root rm $sshd_off
}

install_with_apt() {
	[ "$(id -u)" = 0 ] || has sudo || fail "Packages are missing. Run as root:" "  apt-get install $*"
	echo "Installing missing system packages with apt-get: $*"
	as_root apt-get update -qq || echo "Some package lists could not be refreshed; trying those at hand." >&2
	# Debian, unlike Ubuntu, also has Chromium without its own windows, in which the page's tests take a third less time.
	if apt-cache show chromium-headless-shell >/dev/null 2>&1; then
		set -- $(printf '%s\n' "$@" | sed 's/^chromium$/chromium-headless-shell/')
	fi
	case " $* " in *" openssh-server "*) keep_sshd_off ;; esac
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
		-o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 "$@"
}

check_toolchains
manager=$(package_manager)
missing=$(missing_packages "$1" "$manager")
[ -n "$missing" ] || exit 0

# shellcheck disable=SC2086 # the list is meant to split
case $manager in
apt-get) install_with_apt $missing ;;
dnf) fail "Packages are missing. Run:" "  sudo dnf install$missing" ;;
pacman) fail "Packages are missing. Run:" "  sudo pacman -S --needed$missing" ;;
brew) fail "Packages are missing. Run:" "  brew install$missing" ;;
*) fail "Packages are missing. Install your system's equivalents of these Debian packages:" " $missing" ;;
esac
