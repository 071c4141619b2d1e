name: heed
version: ${PACKAGE_VERSION}
version_schema: none
arch: ${PACKAGE_ARCH}
section: devel
priority: optional
maintainer: The Heed authors
license: MIT
description: |
  Terminal whose tabs show what your coding agents are doing
  Each tab says whether its agent is working, finished, waiting for you or
  failed, and calls you when it needs you. Agents keep running when the
  window closes.
depends:
  - libc6 (>= ${PACKAGE_GLIBC})
  - libgtk-3-0t64 | libgtk-3-0
  - libwebkit2gtk-4.1-0
  - libx11-6
recommends:
  - fonts-noto-color-emoji
  - git
  - pipewire-bin | pulseaudio-utils | alsa-utils
  - xdg-utils
contents:
  - src: build/dist/stage/
    dst: /usr
    type: tree
  # Debian's zsh looks here, not in site-functions.
  - src: ../site-functions/_heed
    dst: /usr/share/zsh/vendor-completions/_heed
    type: symlink
