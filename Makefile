# `make help` lists the targets.

PREFIX   ?= $(HOME)/.local
VERSION  ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
FUZZTIME ?= 1m
PACKAGES ?= ./...
# RUN picks window tests, or rows of the benchmark, by name.
RUN      ?= .

SYSTEM := $(shell uname)

ifeq ($(SYSTEM),Darwin)
CACHE := $(HOME)/Library/Caches/heed-dev
# Wails uses this framework and leaves linking it to its own command line.
export CGO_LDFLAGS += -framework UniformTypeIdentifiers
else
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/heed-dev
endif

# Tools go into the cache once, and stay out of go.mod.
GOLANGCI_VERSION   := 2.12.2
GOLANGCI_PREFIX    := $(CACHE)/golangci-lint-$(GOLANGCI_VERSION)
GOLANGCI           := $(GOLANGCI_PREFIX)/bin/golangci-lint
ACTIONLINT_VERSION := 1.7.12
ACTIONLINT         := $(CACHE)/actionlint-$(ACTIONLINT_VERSION)/bin/actionlint
NFPM_VERSION       := v2.46.3
NFPM               := $(CACHE)/nfpm-$(NFPM_VERSION)/nfpm

BIN         := build/bin
GO_INSTALL   = GOBIN='$(@D)' CGO_ENABLED=0 go install -ldflags '-s -w'
GO_BUILD     = go build -ldflags '-s -w -X heed/backend/sys/version.Version=$(VERSION)'
WINDOW_TAGS := desktop,production,webkit2_41
NPM         := npm --prefix frontend
INSTALLED   := node_modules/.package-lock.json
MODULES     := frontend/$(INSTALLED)
PAGE        := frontend/dist/index.html
PAGE_SOURCE := backend/feature/colours/palettes.json $(shell find frontend/* -type f -not -path '*/node_modules/*' -not -path '*/dist/*' -not -path '*/test-results/*')

.DEFAULT_GOAL := build
.NOTPARALLEL:
.PHONY: help run build cli page host-programs bundle install uninstall package test test-go test-page test-window test-window-agents test-agents test-go-agents \
	conformance bench fuzz lint linter lint-go lint-page lint-macos lint-workflows screenshots clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: needs-build cli page ## Build both programs into build/bin
	$(GO_BUILD) -tags $(WINDOW_TAGS) -o '$(BIN)'/heed-desktop .

# Programs for hosts that have been built once are kept up to date, or a host would get an old one.
cli: $(if $(wildcard $(BIN)/heed-linux-*),host-programs) ## Build only heed, which needs nothing but Go
	CGO_ENABLED=0 $(GO_BUILD) -o '$(BIN)'/heed ./backend/cmd/heed

page: $(PAGE)

# A host of this machine's own system gets heed itself.
host-programs: ## Build heed for Linux hosts of another system or processor
	for system in $(filter-out $(shell go env GOOS)-$(shell go env GOARCH),linux-amd64 linux-arm64); do \
		CGO_ENABLED=0 GOOS=linux GOARCH=$${system#*-} $(GO_BUILD) -o '$(BIN)'/heed-$$system ./backend/cmd/heed || exit; \
	done

ifeq ($(SYSTEM),Darwin)
include build/darwin/targets.mk
else
include build/linux/targets.mk
endif

uninstall: ## Remove Heed's hooks, then what install put under PREFIX
	PREFIX='$(PREFIX)' build/install.sh --uninstall
	$(UNINSTALL_ALSO)

# Many tests run the heed program, whose source Go's cache of results does not follow. Vetting is left to lint.
test-go: needs-build needs-test test/reattach/$(INSTALLED)
	go test -race -vet=off -count=1 $(PACKAGES)

test-page: needs-test cli page
	$(NPM) run test:units
	HEED_TEST_CLI='$(abspath $(BIN))'/heed $(NPM) run test:browser

test-agents test-go-agents test-window-agents: export AGENT ?= claude,codex

test-go-agents: needs-agents
	go test -tags agents -vet=off -count=1 -timeout 15m ./test/agents/... ./test/messages/... ./test/titles/...

conformance: needs-test needs-agents ## Check every agent in every situation (AGENT= MODE= SITUATION= LATEST=1)
	go test -tags conformance -count=1 -timeout 60m -parallel 3 -v ./test/conformance

lint: lint-go lint-macos lint-page lint-workflows ## Run golangci-lint, Biome, tsc and actionlint, and vet the Go code for macOS

linter: $(GOLANGCI) $(ACTIONLINT)

lint-go: needs-build $(GOLANGCI) page
	$(GOLANGCI) run $(PACKAGES)

# Vetting type-checks every package and test, and the build shows that heed also links.
# Linking the window needs Apple's frameworks, so app is only vetted.
lint-macos: export GOOS := darwin
lint-macos: export GOARCH := arm64
lint-macos: export CGO_ENABLED := 0
lint-macos:
	go vet ./backend/... ./app/...
	go build -o /dev/null ./backend/cmd/heed

lint-page: $(MODULES)
	$(NPM) run check
	$(NPM) run lint

# Its helpers are off, so that the result does not depend on whether they are installed.
lint-workflows: $(ACTIONLINT)
	$(ACTIONLINT) -shellcheck= -pyflakes=

fuzz: ## Fuzz each parser for FUZZTIME
	build/fuzz.sh $(FUZZTIME)

clean: ## Remove what was built
	rm -rf build/bin build/dist frontend/dist

needs-%:
	@build/setup.sh $*

%/$(INSTALLED): %/package-lock.json
	npm --prefix $* ci --no-audit --no-fund

$(PAGE): $(MODULES) $(PAGE_SOURCE)
	$(NPM) run build

# Compiling the linter takes minutes, so conda-forge's build is used where micromamba is installed.
$(GOLANGCI):
	micromamba create -q -y -p '$(GOLANGCI_PREFIX)' --override-channels -c conda-forge golangci-lint=$(GOLANGCI_VERSION) 2>/dev/null || \
		$(GO_INSTALL) github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)

$(ACTIONLINT):
	micromamba create -q -y -p '$(@:/bin/actionlint=)' --override-channels -c conda-forge actionlint=$(ACTIONLINT_VERSION) 2>/dev/null || \
		$(GO_INSTALL) github.com/rhysd/actionlint/cmd/actionlint@v$(ACTIONLINT_VERSION)

$(NFPM):
	$(GO_INSTALL) github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)
