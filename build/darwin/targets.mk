APPLICATIONS ?= $(HOME)/Applications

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

test-window screenshots:
	@echo "$@ drives the window through X11, and runs only on Linux."
