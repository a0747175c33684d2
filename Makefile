# `make test RACE=1` runs under the race detector, which needs cgo.
export CGO_ENABLED := $(if $(RACE),1,0)
export PATH := $(CURDIR)/.tools/bin:$(PATH)
# Naming a shell makes old versions of make use that PATH too.
SHELL := bash

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
# Browser tests time out when more browsers run than there are cores.
GO_TEST := go test -p 2 -timeout 12m $(if $(RACE),-race)
PACKAGES = $(shell go list ./... | grep -v -e /jev-fleet -e /node_modules/)

.PHONY: jev jev-fleet demo test test-fleet lint cross docs bench apps dist

jev jev-fleet:
	go build -o $@ ./cmd/$@

demo: jev
	@.ci/install browser
	./jev demo

node_modules/.package-lock.json: package-lock.json
	@.ci/install node
	npm ci --no-audit --no-fund

test: node_modules/.package-lock.json
	@.ci/install chromium firefox display
	$(GO_TEST) $(PACKAGES)

test-fleet:
	@.ci/install browser temporal
	$(GO_TEST) ./cmd/jev-fleet/...

lint: node_modules/.package-lock.json
	@.ci/install golangci-lint
	golangci-lint run --build-tags apps
	npx biome ci --error-on-warnings
	npx tsc

cross:
	GOOS=darwin go build -o /dev/null ./cmd/jev
	GOOS=windows go build -o /dev/null ./cmd/jev

# Rewrites the generated reference pages and the listing of the Go API.
docs:
	go test ./cmd/jev -run 'TestReference|TestAPIListing' -update

apps: jev
	evals/apps/run

bench: jev
	evals/bench/run

dist:
	@.ci/install zip
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=jev-$(VERSION)-$$os-$$arch; \
		mkdir -p dist/$$name; cp -r README.md docs dist/$$name/; \
		GOOS=$$os GOARCH=$$arch go build -trimpath -ldflags '-s -w -X main.release=$(VERSION)' -o dist/$$name/ ./cmd/jev ./cmd/jev-fleet; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); \
		else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	cd dist && shasum -a 256 jev-* > SHA256SUMS
