export CGO_ENABLED := 0
# RACE=1 turns the race detector on. It is set for every target, so that they share one build.
ifdef RACE
export CGO_ENABLED := 1
export GOFLAGS := $(GOFLAGS) -race
# By default each process that a test starts would sleep for a second as it exits.
export GORACE := atexit_sleep_ms=0
endif
export PATH := $(CURDIR)/.tools/bin:$(PATH)
# Naming a shell makes old versions of make use that PATH too.
SHELL := bash
# The linter caches findings with absolute paths, so two checkouts cannot share one cache.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
# Browser tests wait much of their time, and time out when many more run than there are cores.
# Go's cache of test results does not notice a change of browser.
GO_TEST := go test -count=1 -p 3 -timeout 15m
PACKAGES = $(shell go list ./... | grep -v -e /jev-fleet -e /node_modules/)

.PHONY: jev jev-fleet demo browsers checks test test-fleet lint cross docs bench apps dist

jev jev-fleet:
	go build -o $@ ./cmd/$@

demo: jev
	@.ci/install browser
	./jev demo

node_modules/.package-lock.json: package-lock.json
	@.ci/install node
	npm ci --no-audit --no-fund

# CI runs these two side by side, ahead of the tests.
browsers:
	@.ci/install chromium firefox display ffmpeg

checks: node_modules/.package-lock.json
	go list -export -deps -test ./... >/dev/null
	$(MAKE) lint

test: node_modules/.package-lock.json
	@.ci/install chromium firefox display ffmpeg
	$(GO_TEST) $(PACKAGES)

test-fleet:
	@.ci/install browser temporal
	$(GO_TEST) ./cmd/jev-fleet/...

lint: node_modules/.package-lock.json
	@.ci/install golangci-lint
	golangci-lint run --build-tags apps
	npx biome ci --error-on-warnings
	npx tsc

# Compiles the packages that have code for one system only.
cross:
	GOOS=darwin go build ./internal/browser/cdp ./cmd/internal/daemon
	GOOS=windows go build ./internal/browser/cdp ./cmd/internal/daemon

# Rewrites the generated reference pages and the listing of the Go API.
docs:
	go test ./cmd/jev -run 'TestReference|TestAPIListing' -update

apps: jev
	evals/apps/run
	evals/apps/chores/run

bench: jev
	evals/bench/run

dist:
	@.ci/install zip
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=jev-$(VERSION)-$$os-$$arch; \
		mkdir -p dist/$$name; cp -r README.md CHANGELOG.md docs dist/$$name/; \
		GOOS=$$os GOARCH=$$arch go build -trimpath -ldflags '-s -w -X main.release=$(VERSION)' -o dist/$$name/ ./cmd/jev ./cmd/jev-fleet; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); \
		else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	cd dist && shasum -a 256 jev-* > SHA256SUMS
