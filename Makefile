# CONTRIBUTING.md says what each target is for.

IMPORTABLE := . terraform/sdkv2 terraform/framework
MODULES := $(IMPORTABLE) terraform/provider cmd/placement conformance
TESTFLAGS ?=
FUZZTIME ?= 20s

# The releases whose programs must still build, and whose state must still open.
RELEASES := fc16528 29151fb a852085

# Installed tools live outside the checkout, in a folder for each version.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/placement
LINT_VERSION := v2.15.0
PERF_VERSION := v0.0.0-20260908200009-22c9c6c9d4da
EXP_VERSION := v0.0.0-20261121134650-e1094eeca1b5
CONTROLLER_GEN_VERSION := v0.23.0
OLDEST_GO_VERSION := 1.23.12
LIVE_PACKAGES := kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd opentofu=1.11.5 terraform=1.15.5 terraform-provider-random=3.9.0 \
	kubernetes-helm=4.2.0 kustomize=5.8.1 actionlint=1.7.12
LINT := $(TOOLS)/lint-$(LINT_VERSION)/golangci-lint
BENCHSTAT := $(TOOLS)/perf-$(PERF_VERSION)/benchstat
APIDIFF := $(TOOLS)/apidiff-$(EXP_VERSION)/apidiff
CONTROLLER_GEN := $(TOOLS)/controller-gen-$(CONTROLLER_GEN_VERSION)/controller-gen
OLDEST_GO := $(TOOLS)/go-$(OLDEST_GO_VERSION)
LIVE := $(TOOLS)/live-$(firstword $(shell echo $(LIVE_PACKAGES) | cksum))

export CHECKPOINT_DISABLE := 1
export GOWORK := off

# $(call each,COMMAND) runs a command in every module, and stops at a failure.
each = @set -e; for m in $(MODULES); do echo "== $$m: $(1)"; (cd $$m && $(1)); done

# $(call conda,PACKAGES) installs programs in the target's folder.
define conda
@command -v micromamba >/dev/null || { echo "this target needs micromamba, to install its programs from conda-forge" >&2; exit 1; }
rm -rf $(@D)
micromamba create -q -y -p $(@D) -c conda-forge $(1)
touch $@
endef

.PHONY: test test-live test-tools test-terraform test-newest test-oldest test-compat test-install
.PHONY: vet lint tidy-check generate generate-check fuzz bench install provider install-provider

test:
	$(call each,PLACEMENT_LIVE= go test $(TESTFLAGS) ./...)
	@echo "Skipped: the tests that need a real API server, OpenTofu, Helm or Kustomize. Run them with make test-live."

test-live: $(LIVE)/installed
	cd conformance && PLACEMENT_LIVE=$(LIVE) PLACEMENT_RELEASES="$(RELEASES)" go test -count=1 -timeout 30m ./live $(TESTFLAGS)

test-tools: $(LIVE)/installed
	cd cmd/placement && PLACEMENT_LIVE=$(LIVE) go test ./internal/source/... $(TESTFLAGS)
	cd conformance && PLACEMENT_LIVE=$(LIVE) go test -count=1 ./action $(TESTFLAGS)

test-terraform: $(LIVE)/installed
	PLACEMENT_TERRAFORM=terraform $(MAKE) test-live

test-oldest: MODULES := $(IMPORTABLE)
test-oldest: $(OLDEST_GO)/installed
	$(call each,env -u GOROOT GOTOOLCHAIN=local CGO_ENABLED=0 $(OLDEST_GO)/bin/go test $(TESTFLAGS) ./...)

test-compat: $(APIDIFF)
	@set -e; for r in $(RELEASES); do RELEASE=$$r APIDIFF=$(APIDIFF) scripts/compat; done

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

generate: $(CONTROLLER_GEN)
	CONTROLLER_GEN=$(CONTROLLER_GEN) scripts/generate

generate-check: $(CONTROLLER_GEN)
	CONTROLLER_GEN=$(CONTROLLER_GEN) scripts/generate --check

fuzz:
	@set -e; for p in $$(git grep -l '^func Fuzz' -- '*_test.go' | xargs -n1 dirname | sort -u); do \
		for f in $$(go test -C $$p -list '^Fuzz' . | grep '^Fuzz'); do \
		go test -C $$p -run '^$$' -fuzz "^$$f\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s .; done; done

bench: $(BENCHSTAT) $(LIVE)/installed
	BENCHSTAT=$(BENCHSTAT) RELEASE=$(lastword $(RELEASES)) HELM=$(LIVE)/bin/helm scripts/bench

install:
	go install -C cmd/placement .

provider:
	go build -C terraform/provider -o $(CURDIR)/terraform-provider-placement .

install-provider:
	scripts/install-provider

$(APIDIFF):
	GOBIN=$(@D) go install golang.org/x/exp/cmd/apidiff@$(EXP_VERSION)

$(CONTROLLER_GEN):
	GOBIN=$(@D) go install sigs.k8s.io/controller-tools/cmd/controller-gen@$(CONTROLLER_GEN_VERSION)

$(LINT):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(BENCHSTAT):
	GOBIN=$(@D) go install golang.org/x/perf/cmd/benchstat@$(PERF_VERSION)

$(LIVE)/installed:
	$(call conda,$(LIVE_PACKAGES))

$(OLDEST_GO)/installed:
	$(call conda,go-nocgo=$(OLDEST_GO_VERSION))
