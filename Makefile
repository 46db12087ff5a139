SHELL := bash
TESTFLAGS ?=

.PHONY: demo test lint prices setup

# Needs no key: without a configured provider it sets up an open model on this machine.
demo:
	@go run ./examples/demo

# Tests that need a real server skip, and say so, until `make setup` has installed it.
test:
	go mod download
	. .ci/env && go test -timeout 20m $(TESTFLAGS) ./...

lint:
	@unformatted=$$(gofmt -l $$(git ls-files '*.go')); [ -z "$$unformatted" ] || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	. .ci/env && golangci-lint run --allow-parallel-runners ./...
	. .ci/env && "$$SYNTH_TOOLS/python/bin/ruff" check --no-cache $$(git ls-files '*.py')
	. .ci/env && "$$SYNTH_TOOLS/python/bin/mypy" --strict --cache-dir=/dev/null internal/catalog/generate.py

# Rewrites the table of prices and context windows from the data that .ci/setup pins.
prices:
	. .ci/env && "$$SYNTH_TOOLS/python/bin/python" internal/catalog/generate.py

# The servers and the linter, in $SYNTH_TOOLS (/opt/synth-tools unless set). Needs micromamba.
setup:
	.ci/setup
