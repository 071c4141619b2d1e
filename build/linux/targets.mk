run: build ## Build Heed and open its window
	build/bin/heed-desktop

install: build host-programs ## Install both programs, an icon and a desktop entry under PREFIX
	build/stage.sh build/dist/stage
	PREFIX='$(PREFIX)' build/install.sh build/dist/stage

package: build host-programs $(NFPM) ## Write a Debian package and tarballs into build/dist
	build/package.sh '$(VERSION)' '$(NFPM)'

# Tests spend about half of their time waiting, so two kinds run at once.
test: needs-test build ## Run the Go, page and real-window tests
	build/together.sh 'make test-go' 'make test-page test-window'

# These run the programs as they ship, so the race detector would watch only the tests' own comparing of pixels.
test-window: needs-test build
	go test -tags window -vet=off -count=1 -timeout 15m -run '$(RUN)' ./test/window

test-agents: needs-test needs-agents build ## Run real agents against a scripted model (AGENT=)
	build/together.sh 'make test-go-agents' 'make test-window-agents'

test-window-agents: needs-test needs-agents build
	go test -tags window,agents -vet=off -count=1 -timeout 15m -run '^TestRealClaude' ./test/window

screenshots: needs-test needs-agents needs-screenshots build ## Remake docs/images from the real window
	go test -tags window,screenshots -count=1 -run TestScreenshots ./test/window

bench: needs-test needs-bench build ## Measure Heed beside other terminals, in about 25 minutes (RUN=)
	$(GO_BUILD) -tags $(WINDOW_TAGS),bench -o build/bin/bench-bare ./test/bench/bare
	CGO_ENABLED=0 $(GO_BUILD) -o build/bin/bench-empty ./test/bench/testdata/empty
	go test -tags bench -count=1 -timeout 90m -v -run '/^($(RUN))' ./test/bench
