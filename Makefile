GOLANGCI_VERSION := 2.12.2
GOLANGCI_HOME := $(CURDIR)/.tools/golangci-lint-$(GOLANGCI_VERSION)
GOLANGCI ?= $(GOLANGCI_HOME)/bin/golangci-lint
PACKAGES ?= ./...

# In a shared cache, findings keep the paths of whichever checkout was linted first.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

# Debian keeps nginx here, off an ordinary user's PATH.
export PATH := $(PATH):/usr/sbin

# Only make quick may leave tests out, whatever the environment says.
unexport WEBMCPD_QUICK

.PHONY: build demo quick test test-deps app-deps deps lint lint-go lint-js npm-shim npm-testsites

build:
	go build -o webmcpd ./cmd/webmcpd

demo:
	go run ./cmd/webmcpd demo

# Everything that needs Go alone: no browser, no application and no Redis.
quick:
	WEBMCPD_QUICK=1 go test $$(go list ./... | grep -v /testsites/)

# Go's test cache cannot see the browser or the applications, hence -count=1.
test: test-deps
	go test -count=1 -timeout 12m $(TESTFLAGS) $(PACKAGES)

test-deps:
	@.ci/deps ensure
	@$(MAKE) -s npm-testsites

# The five slower applications, for the targets that use all nine.
app-deps: test-deps
	@.ci/deps ensure redmine gitea roundcube syncthing nodered

deps:
	.ci/deps install
	@$(MAKE) -s npm-testsites npm-shim

lint: lint-go lint-js

lint-go: $(GOLANGCI)
	gofmt -d $$(go list -f '{{.Dir}}/*.go' $(PACKAGES))
	$(GOLANGCI) run $(PACKAGES)

lint-js: npm-shim
	shim/node_modules/.bin/eslint --config shim/eslint.config.js --max-warnings 0 .
	shim/node_modules/.bin/tsc --project shim

# Installs again only when the lock file has changed. A link to another checkout's packages is left alone.
npm-shim npm-testsites: npm-%:
	@cd $* && { test -L node_modules || cmp -s package-lock.json node_modules/.installed-lock.json; } || \
		{ npm ci && cp package-lock.json node_modules/.installed-lock.json; }

# conda-forge's build saves minutes of compiling.
$(GOLANGCI_HOME)/bin/golangci-lint:
	{ command -v micromamba && micromamba create -qy -p $(GOLANGCI_HOME) -c conda-forge golangci-lint=$(GOLANGCI_VERSION); } || \
		GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_VERSION)

-include testsites/suites/*/targets.mk deploy/targets.mk
