# `make help` lists the targets.

PREFIX   ?= $(HOME)/.local
VERSION  ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
FUZZTIME ?= 1m
PACKAGES ?= ./...

ifeq ($(shell uname),Darwin)
CACHE := $(HOME)/Library/Caches/heed-dev
# Wails uses this framework and leaves linking it to its own command line.
export CGO_LDFLAGS += -framework UniformTypeIdentifiers
else
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/heed-dev
endif

# Tools are built once into the cache, and stay out of go.mod.
GOLANGCI_VERSION := v2.15.0
GOLANGCI         := $(CACHE)/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint

GO_BUILD     = go build -ldflags '-s -w -X heed/backend/version.Version=$(VERSION)'
WINDOW_TAGS := desktop,production,webkit2_41
NPM         := npm --prefix frontend
MODULES     := frontend/node_modules/.package-lock.json
PAGE        := frontend/dist/index.html
PAGE_SOURCE := $(shell find frontend/* -type f -not -path '*/node_modules/*' -not -path '*/dist/*' -not -path '*/test-results/*')

.DEFAULT_GOAL := build
.NOTPARALLEL:
.PHONY: help run build cli test test-go test-page test-window lint lint-go lint-page lint-macos fuzz clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' Makefile

run: build ## Build Heed and open its window
	build/bin/heed-desktop

build: needs-build cli $(PAGE) ## Build both programs into build/bin
	$(GO_BUILD) -tags $(WINDOW_TAGS) -o build/bin/heed-desktop .

cli: ## Build only heed, which needs nothing but Go
	CGO_ENABLED=0 $(GO_BUILD) -o build/bin/heed ./backend/cmd/heed

test: test-go test-page ## Run the Go, page and real-window tests

test-go: needs-build needs-test $(MODULES)
	go test -race $(PACKAGES)

test-page: needs-test cli $(MODULES)
	$(NPM) test

lint: lint-go lint-macos lint-page ## Run golangci-lint, Biome and tsc, and vet the backend for macOS

lint-go: needs-build $(GOLANGCI) $(PAGE)
	$(GOLANGCI) run $(PACKAGES)

# Vetting compiles every package and test; the build shows that heed also links.
lint-macos: export GOOS := darwin
lint-macos: export GOARCH := arm64
lint-macos: export CGO_ENABLED := 0
lint-macos:
	go vet ./backend/...
	go build -o /dev/null ./backend/cmd/heed

lint-page: $(MODULES)
	$(NPM) run check
	$(NPM) run lint

fuzz: ## Fuzz each parser for FUZZTIME
	build/fuzz.sh $(FUZZTIME)

clean: ## Remove what was built
	rm -rf build/bin build/dist frontend/dist

needs-%:
	@build/setup.sh $*

$(MODULES): frontend/package-lock.json
	$(NPM) ci --no-audit --no-fund

$(PAGE): $(MODULES) $(PAGE_SOURCE)
	$(NPM) run build

$(GOLANGCI):
	GOBIN='$(@D)' CGO_ENABLED=0 go install -ldflags '-s -w' github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
