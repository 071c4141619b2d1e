APPLICATIONS ?= $(HOME)/Applications

# Otherwise the window would run only on a macOS as new as the one that built it.
export MACOSX_DEPLOYMENT_TARGET := $(shell sed -n 's|.*LSMinimumSystemVersion</key><string>\(.*\)</string>|\1|p' build/darwin/Info.plist)
# Go's cache knows of the target only through the flags.
export CGO_CFLAGS  += -O2 -g -mmacosx-version-min=$(MACOSX_DEPLOYMENT_TARGET)
export CGO_LDFLAGS += -mmacosx-version-min=$(MACOSX_DEPLOYMENT_TARGET)

# Otherwise tar would add a file of attributes beside each one.
export COPYFILE_DISABLE := 1

# macOS shows banners only for a program in a bundle.
bundle: build
	build/darwin/bundle.sh '$(VERSION)'

run: bundle ## Build Heed and open its window
	build/dist/Heed.app/Contents/MacOS/heed-desktop

install: host-programs bundle ## Install Heed.app in APPLICATIONS, and the heed command under PREFIX
	build/stage.sh build/dist/stage cli
	PREFIX='$(PREFIX)' build/install.sh build/dist/stage
	rm -rf '$(APPLICATIONS)/Heed.app'
	ditto build/dist/Heed.app '$(APPLICATIONS)/Heed.app'
	ln -sf '$(APPLICATIONS)/Heed.app/Contents/MacOS/heed-desktop' '$(PREFIX)/bin/heed-desktop'

uninstall: UNINSTALL_ALSO = rm -rf '$(APPLICATIONS)/Heed.app'

package: host-programs bundle ## Write Heed.app and a tarball of heed into build/dist
	build/package.sh '$(VERSION)'

# These packages' tests need nothing of Linux. Most others expect its bash, tools and sshd, and `make test-go` tries them all.
PORTABLE := ./app/banner ./backend/api ./backend/api/frame $(addprefix ./backend/sys/,macos process store text) \
	$(addprefix ./backend/terminal/,journal pace screen) $(addprefix ./backend/session/,feed holder/wire layout record)

# The usual folder for temporary files lies behind a link, and is too deep for a socket.
test test-go test-page: export TMPDIR := /private/tmp

test: bundle ## Run the tests that need no Linux, and try the bundle's heed
	go test -race -vet=off -count=1 $(PORTABLE)
	$(NPM) run test:units
	build/smoke.sh build/dist/Heed.app/Contents/MacOS/heed

test-agents: test-go-agents ## Run real agents against a scripted model (AGENT=)

test-window screenshots:
	@echo "$@ drives the window through X11 or Wayland, and runs only on Linux."
