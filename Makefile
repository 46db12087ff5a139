SHELL := bash
TESTFLAGS ?=

.PHONY: test lint setup

# Tests that need a real server skip, and say so, until `make setup` has installed it.
test:
	go mod download
	. .ci/env && go test -timeout 20m $(TESTFLAGS) ./...

lint:
	@unformatted=$$(gofmt -l $$(git ls-files '*.go')); [ -z "$$unformatted" ] || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	. .ci/env && golangci-lint run --allow-parallel-runners ./...

# The servers and the linter, in $SYNTH_TOOLS (/opt/synth-tools unless set). Needs micromamba.
setup:
	.ci/setup
