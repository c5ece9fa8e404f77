PREFIX ?= /usr/local
DESTDIR ?=
PROGRAM_PREFIX ?=
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BIN ?= bin
DIST ?= dist
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
TESTS ?= all
TESTFLAGS ?=
BENCHFLAGS ?=
ACCURACY ?= all
FUZZTIME ?= 1m
ENGINE ?= podman
IMAGE ?= mcplumb
IMAGEFLAGS ?=

# Paths reach the recipes as variables, so that spaces and quotes survive.
export PREFIX DESTDIR PROGRAM_PREFIX BIN DIST

node = testdata/servers/node

.PHONY: build test interop accuracy demo screenshot bench lint fuzz install dist image clean

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X mcplumb/pkg/internal/cli.version=$(VERSION)' -o "$$BIN/" ./cmd/...
	cp scripts/mcplumb "$$BIN/mcplumb"

test:
	scripts/test $(TESTS) $(TESTFLAGS)

interop: $(node)/node_modules/.package-lock.json
	scripts/test interop $(TESTFLAGS)

$(node)/node_modules/.package-lock.json: $(node)/package.json $(node)/package-lock.json
	cd $(node) && npm ci --ignore-scripts

accuracy: $(node)/node_modules/.package-lock.json
	scripts/accuracy $(ACCURACY)

demo: build
	@scripts/demo "$$BIN"

screenshot: build
	scripts/screenshot "$$BIN" docs/report.png

bench: build $(node)/node_modules/.package-lock.json
	go run ./scripts/bench --bin "$$BIN" --peers "$$(scripts/install-inspector)" $(BENCHFLAGS)

lint:
	scripts/lint

fuzz:
	scripts/fuzz $(FUZZTIME)

install: build
	scripts/install "$$BIN" "$$DESTDIR$$PREFIX"

dist: build
	scripts/dist '$(VERSION)' $(PLATFORMS)

image:
	GOOS=linux $(MAKE) --no-print-directory build BIN="$$DIST/image/bin"
	$(ENGINE) build --file scripts/Containerfile --tag '$(IMAGE)' $(IMAGEFLAGS) "$$DIST/image"

clean:
	rm -rf bin dist $(node)/node_modules
