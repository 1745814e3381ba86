# CONTRIBUTING.md says what each target is for.

MODULES := . terraform/sdkv2 terraform/framework terraform/provider conformance
TESTFLAGS ?=
FUZZTIME ?= 20s

# Installed tools live outside the checkout, in a folder for each version.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/placement
LINT_VERSION := v2.15.0
PERF_VERSION := v0.0.0-20260908200009-22c9c6c9d4da
LIVE_PACKAGES := kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd opentofu=1.11.5 terraform-provider-random=3.9.0
LINT := $(TOOLS)/lint-$(LINT_VERSION)/golangci-lint
BENCHSTAT := $(TOOLS)/perf-$(PERF_VERSION)/benchstat
LIVE := $(TOOLS)/live-$(firstword $(shell echo $(LIVE_PACKAGES) | cksum))

export CHECKPOINT_DISABLE := 1
export GOWORK := off

# $(call each,COMMAND) runs a command in every module, and stops at a failure.
each = @set -e; for m in $(MODULES); do echo "== $$m: $(1)"; (cd $$m && $(1)); done

.PHONY: test test-live test-newest test-install vet lint tidy-check fuzz bench provider

test:
	$(call each,PLACEMENT_LIVE= go test $(TESTFLAGS) ./...)
	@echo "Skipped: the tests that need a real API server and OpenTofu. Run them with make test-live."

test-live: $(LIVE)/installed
	cd conformance && PLACEMENT_LIVE=$(LIVE) go test -count=1 -timeout 30m ./live $(TESTFLAGS)

test-newest:
	scripts/newest

test-install:
	scripts/install

vet:
	$(call each,go vet ./...)

lint: $(LINT)
	$(call each,$(LINT) run --config $(CURDIR)/.golangci.yml ./...)

tidy-check:
	$(call each,go mod tidy -diff)

fuzz:
	@set -e; for m in . conformance; do for f in $$(go test -C $$m -list '^Fuzz' . | grep '^Fuzz'); do \
		go test -C $$m -run '^$$' -fuzz "^$$f\$$" -fuzztime $(FUZZTIME) .; done; done

bench: $(BENCHSTAT)
	BENCHSTAT=$(BENCHSTAT) scripts/bench

provider:
	go build -C terraform/provider -o $(CURDIR)/terraform-provider-placement .

$(LINT):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(BENCHSTAT):
	GOBIN=$(@D) go install golang.org/x/perf/cmd/benchstat@$(PERF_VERSION)

$(LIVE)/installed:
	@command -v micromamba >/dev/null || { echo "make test-live needs micromamba, to install its programs from conda-forge" >&2; exit 1; }
	rm -rf $(LIVE)
	micromamba create -q -y -p $(LIVE) -c conda-forge $(LIVE_PACKAGES)
	touch $@
