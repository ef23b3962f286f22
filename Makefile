# See docs/development.md.

PACKAGES ?= ./...
TESTFLAGS ?=
SEED ?= $(shell date +%s)
SEEDS ?= 1000
BENCH ?= .
FUZZ ?= .
FUZZTIME ?= 10m
VERSION ?= $(shell git describe --tags --always --dirty)
NPM_BIN := .ci/node_modules/.bin

# The Terraform provider is a module of its own.
PROVIDER := client/terraform

.PHONY: build provider generate test test-portal test-provider race matrix soak bench screenshots lab npm image image-check
.PHONY: promise dist fuzz deploy-check
.PHONY: lint lint-deploy lint-generated lint-go lint-js lint-python lint-shell

build:
	go build -o slipway .

# For this machine's platform, since SQLite is C.
RELEASE = slipway_$(VERSION)_$(shell go env GOOS)_$(shell go env GOARCH)
dist:
	@test -n '$(VERSION)' || { echo 'make dist needs a git checkout' >&2; exit 1; }
	rm -rf dist
	CGO_ENABLED=1 go build -trimpath -ldflags='-s -w -X $(shell go list -m)/server.release=$(VERSION)' -o dist/$(RELEASE)/slipway .
	git ls-files -z README.md docs | tar --null --files-from - --create | tar --extract --directory dist/$(RELEASE)
	tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --directory dist --file dist/$(RELEASE).tar.gz $(RELEASE)
	rm -r dist/$(RELEASE)
	cd dist && sha256sum *.tar.gz >SHA256SUMS

provider:
	go build -C $(PROVIDER) -o "$(CURDIR)/terraform-provider-slipway"

generate:
	go tool templ generate

# Only ever adds. See docs/compatibility.md.
promise:
	go test ./client ./jobs/intake ./jobs/kinds ./jobs/simcloud ./migrations ./server -run 'Promised|Declarations' -promise
	go test -C $(PROVIDER) ./provider -run Promised -promise

test: test-portal $(if $(filter ./...,$(PACKAGES)),test-provider)

test-portal:
	go test $(TESTFLAGS) $(PACKAGES)

# Never from the cache, which does not know of the portal that these tests build.
test-provider:
	go test -C $(PROVIDER) -count=1 $(TESTFLAGS) ./...

# Only the tests that run goroutines side by side. The rest step one at a time, or work in other
# processes, and the detector makes SQLite ten times slower. Optimising them would take longer than
# they do, as would compiling gin's MessagePack.
RACE := go test -race -tags nomsgpack -gcflags='all=-N -l -dwarf=false' $(TESTFLAGS)
race: export CGO_CFLAGS = -O0
race:
	$(RACE) ./jobs/openstack/... ./jobs/simcloud ./server/auth ./server/live
	$(RACE) ./jobs ./jobs/intake ./models -run 'TakesOnlyItsOwnWorkers|RacingTwins|ShareACommit'

matrix:
	go test ./jobs -timeout 0 -v -run TestFaultMatrix -whole-matrix

# New random histories each time. See docs/reliability.md.
soak:
	go test ./jobs -timeout 0 -run TestAnyHistory -seed $(SEED) -seeds $(SEEDS)

# One target after another, as `go test` takes no more. What fails is kept in testdata/fuzz, and is a test from then on.
# Left to itself, the fuzzer spends most of its time on shrinking inputs that have not failed.
fuzz:
	@grep -rEo --include='*_test.go' '^func Fuzz\w+' . | sed -E 's|/[^/]+:func||' | grep -E '$(FUZZ)' | sort | { \
		status=0; \
		while read -r package target; do \
			echo "== $$package $$target"; \
			go test $$package -timeout 0 -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || status=1; \
		done; \
		exit $$status; }

bench:
	go test ./e2e -timeout 0 -run '^$$' -bench '$(BENCH)' -benchtime 1x $(TESTFLAGS)

screenshots:
	go test ./e2e -count=1 -run TestADaysWork -guide-pictures "$(CURDIR)/docs/pictures"

lab:
	e2e/lab/lab up trove

image:
	docker build --build-arg VERSION=$(VERSION) --tag slipway .

image-check:
	e2e/image/check

deploy-check: lint-deploy
	e2e/deploy/check kubernetes

lint: lint-generated lint-go lint-js lint-python lint-shell lint-deploy

lint-generated:
	go tool templ generate -check
	go mod tidy -diff
	go mod tidy -C $(PROVIDER) -diff

# A cache of its own: a shared one reports findings at the paths of another checkout.
lint-go:
	go vet ./...
	GOLANGCI_LINT_CACHE="$(CURDIR)/.ci/.cache/golangci-lint" golangci-lint run
	go vet -C $(PROVIDER) ./...
	cd $(PROVIDER) && GOLANGCI_LINT_CACHE="$(CURDIR)/.ci/.cache/golangci-lint" golangci-lint run

lint-js: npm
	$(NPM_BIN)/eslint --config .ci/eslint.config.js --max-warnings 0 .
	$(NPM_BIN)/tsc --project static/js --checkJs --strict

lint-python:
	ruff check --config .ci/ruff.toml
	mypy --config-file .ci/mypy.ini e2e/lab/lab e2e/lab/*.py

lint-shell:
	shellcheck .ci/run e2e/image/check e2e/deploy/check

lint-deploy:
	e2e/deploy/check alerts systemd compose

npm: .ci/node_modules/.package-lock.json

.ci/node_modules/.package-lock.json: .ci/package.json .ci/package-lock.json
	npm ci --prefix .ci --ignore-scripts --no-audit --no-fund
