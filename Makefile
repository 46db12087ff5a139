SHELL := bash
TESTFLAGS ?=
FUZZTIME ?= 1m

# Synth needs no cgo, and without it the linter, the tests and the programs that they build share one build cache.
export CGO_ENABLED := 0

.PHONY: agentcore-arm64 api bench bench-server bench-terminal chaos chat-page demo deploys dist fuzz lint lint-go lint-python lint-web prices race setup simulate templates test web

# Needs no key: without a configured provider it sets up an open model on this machine.
demo:
	@go run ./examples/demo

# Tests that need a real server skip, and say so, until `make setup` has installed it.
test:
	go mod download
	. .ci/env && go test -timeout 25m $(TESTFLAGS) ./...
	go -C interop/eino test $(TESTFLAGS) ./...
	go -C provider/internal/sdktest test $(TESTFLAGS) ./...

# The tests under the race detector, which needs cgo; the programs that they build do not.
RACED ?= ./...
race:
	. .ci/env && CGO_ENABLED=1 go test -race -vet=off -exec 'env CGO_ENABLED=0 GOGC=100' -timeout 25m $(TESTFLAGS) $(RACED)

lint: lint-go lint-python lint-web

# The linter caches findings with their absolute paths, and misreads those of a checkout that has moved or gone.
lint-go: export GOLANGCI_LINT_CACHE = $(HOME)/.cache/synth-lint$(CURDIR)

MODULES = $(filter-out %web/,$(dir $(shell git ls-files '*go.mod')))
lint-go:
	@unformatted=$$(gofmt -l $$(git ls-files '*.go')); [ -z "$$unformatted" ] || { echo "run gofmt on: $$unformatted"; exit 1; }
	. .ci/env && for module in $(MODULES); do \
		(cd $$module && go vet ./... && golangci-lint run --allow-parallel-runners ./...) || exit; done

lint-python:
	. .ci/env && "$$SYNTH_TOOLS/python/bin/ruff" check --no-cache $$(git ls-files '*.py')
	. .ci/env && "$$SYNTH_TOOLS/python/bin/mypy" --strict --cache-dir=/dev/null provider/internal/catalog/generate.py interop/framework/driver.py
	. .ci/env && "$$SYNTH_TOOLS/python/bin/mypy" --strict --cache-dir=/dev/null --ignore-missing-imports --follow-imports=skip bench/contender/python/contender.py

lint-web: web chat-page
	cd web && npm run -s lint
	cd examples/chat/web && npm run -s lint
	web/node_modules/.bin/eslint -c web/eslint.config.js $$(git ls-files '*.cjs' 'examples/*.tsx')
	@git diff --quiet -- server/internal/dashboard/dist || { echo "the dashboard's bundle was stale: commit what make web built"; exit 1; }

# Builds the dashboard into server/internal/dashboard/dist.
web:
	cd web && npm ci --silent --ignore-scripts --no-audit --no-fund && npm run -s build

# Builds the page of examples/chat, which its test needs.
chat-page:
	cd examples/chat/web && npm ci --silent --ignore-scripts --no-audit --no-fund && npm run -s build

# Rewrites the table of prices and context windows from the data that .ci/setup pins.
prices:
	. .ci/env && "$$SYNTH_TOOLS/python/bin/python" provider/internal/catalog/generate.py

# The servers and the linter, in $SYNTH_TOOLS (/opt/synth-tools unless set). Needs micromamba.
setup: chat-page
	.ci/setup

# Two servers and three workers finish 500 runs on Postgres and Temporal, through kills, a freeze and a restart.
chaos:
	. .ci/env && CI=true go test ./deploy/temporal -run Chaos -v -count 1 -timeout 20m -full

# SEEDS simulations of a fleet, of which `make test` takes 300, and five bugs that it must catch.
SEEDS ?= 100000
simulate:
	go test ./internal/test/fleet -v -count 1 -timeout 0 -seeds $(SEEDS) -plant

# Twenty rolling restarts of real processes on Postgres, and a provider's outage of two minutes on the real clock.
deploys:
	. .ci/env && CI=true go test ./deploy/temporal ./server -run 'RollingRestarts|Outage' -v -count 1 -timeout 20m -full

# Memory under 5,000 streams, runs a second, listing among a million runs, and waking among 100,000 that sleep, on SQLite.
bench-server:
	go test ./server -run '^$$' -bench . -benchtime 1x -timeout 30m
	. .ci/env && go test ./store -run '^$$' -bench AMonthOfRuns -benchtime 1x -timeout 90m

# Synth against other frameworks. docs/performance.md has the method.
bench:
	go -C bench run .

# Gives each fuzz test FUZZTIME. `make test` runs only their seeds. Uncapped, shrinking one input can take all the time.
fuzz:
	git grep -oE '^func Fuzz\w+' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		go test "./$$(dirname $$file)" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || exit; done

# The command for every platform, with checksums, in dist/.
dist:
	.ci/dist

# Builds, tests and runs every template for every provider, of which `make test` takes a sample.
templates:
	go test ./cmd/synth/internal/cli -run Templates -every-template -timeout 30m

# The time to the first request of `synth run`, and from a saved Go file to its answer in `synth dev`.
bench-terminal:
	go test ./cmd/synth/internal/cli -run '^$$' -bench 'FirstRequest|GoReload' -benchtime 10x

# The AgentCore tests, with real builds for linux/arm64 in place of a stand-in. It compiles everything again.
agentcore-arm64:
	. .ci/env && CI=true go test ./cmd/synth/internal/cli -run 'TestAgentCore$$' -v -count 1 -timeout 30m -arm64

# Adds what is new to the listings in api/, which the tests hold the public surface to.
api:
	SYNTH_LIST_API=1 go test ./internal/test/checks ./cmd/synth/internal/cli -run TestListed -count 1
