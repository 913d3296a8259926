HANGAR := .build/release/hangar
QUICK := .build/debug/hangar
SAMPLE := Sample/reports --symbols Sample/dSYMs
HANGAR_CORPUS ?= $(abspath ../shared/corpus)
export HANGAR_CORPUS
PREFIX ?= /usr/local
ONLY ?= all

# Homebrew's folders are not on the compiler's path, and it keeps libarchive apart. Untried.
ifeq ($(shell uname),Darwin)
BREW := $(shell brew --prefix)
SWIFT_FLAGS += $(foreach folder,$(BREW) $(BREW)/opt/libarchive $(BREW)/opt/openssl@3,-Xcc -I$(folder)/include -Xlinker -L$(folder)/lib)
export PATH := $(PATH):$(BREW)/opt/llvm/bin
endif

.PHONY: build run install package landmarks build-landmarks lint check-types check-apple bench bench-timeline simulate sample
.PHONY: setup-clickhouse bench-clickhouse docs check-api
.PHONY: test test-races test-browser test-perfetto test-clickhouse test-manual test-install test-dependent test-bare
.PHONY: test-static test-mcp test-clients test-lab bench-lab

build:
	@scripts/setup.sh build
	@test -x $(HANGAR) || echo "Building the optimised Hangar. That takes about 5 minutes on two idle cores."
	swift build -c release --product hangar $(SWIFT_FLAGS)

# An unoptimised build takes a third of the time, and is quick enough for the sample once that is in a store.
# The sample's latest release has a regression, so the status and the comparison exit with 1.
run: override export HANGAR_STORE := .build/sample-store
run:
	@scripts/setup.sh build
	@test -x $(QUICK) || echo "Building Hangar. The first answer comes in about 2 minutes on two idle cores, and sooner on more."
	swift build --product hangar $(SWIFT_FLAGS)
	@rm -rf .build/sample-store
	$(QUICK) ingest $(SAMPLE)
	$(QUICK) status || test $$? = 1
	$(QUICK) status -o .build/sample-status.html || test $$? = 1
	$(QUICK) report -o .build/sample-report.html
	$(QUICK) compare 2.0.0 2.1.0 -o .build/sample-comparison.html || test $$? = 1
	@echo "Open .build/sample-status.html, sample-report.html and sample-comparison.html in a browser."
	@echo 'For your own data, install the optimised program: make install PREFIX=$$HOME/.local'

install: build
	@scripts/setup.sh install
	scripts/install.sh "$(DESTDIR)$(PREFIX:~/%=$(HOME)/%)"

package: build
	@scripts/setup.sh install package
	scripts/package.sh

build-landmarks:
	@scripts/setup.sh build images
	swift build -c release --product Landmarks $(SWIFT_FLAGS)

# ONLY and FIXED name problems, with commas between: see Examples/Landmarks/README.md.
landmarks: build build-landmarks
	.build/release/Landmarks --only '$(ONLY)' --fixed '$(FIXED)' --record .build/landmarks.hangar
	$(HANGAR) trace .build/landmarks.hangar --symbols .build/release/Landmarks
	$(HANGAR) trace .build/landmarks.hangar --symbols .build/release/Landmarks --format html -o .build/landmarks.html
	@echo "Open .build/landmarks.html in a browser."

test:
	@scripts/setup.sh build test images
	swift test --skip ClickHouse $(SWIFT_FLAGS)

# chdb's dependencies are for data frames, which the tests do not use.
setup-clickhouse:
	@scripts/setup.sh build clickhouse
	test -d .build/chdb/chdb || PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --no-deps --target .build/chdb \
		chdb==4.5.1 chdb-core==26.11.1

test-clickhouse: setup-clickhouse
	@scripts/setup.sh test images
	swift build --build-tests $(SWIFT_FLAGS)
	PYTHONPATH=.build/chdb scripts/with-clickhouse.sh swift test --skip-build --filter '\.StoreTests|ClickHouse'

test-races:
	@scripts/setup.sh build test images promtool
	scripts/test-races.sh

# Debian's own Python, since that is the one that python3-selenium installs into.
test-browser: build
	@scripts/setup.sh browser
	swift build -c release --product Sender $(SWIFT_FLAGS)
	tsc --allowJs --checkJs --noEmit --strict --target es2022 Sources/Tool/HangarRender/HTML/Assets/*.js
	HANGAR=$(HANGAR) /usr/bin/python3 -B -m unittest discover --start-directory Tests/Browser

test-perfetto: build
	@scripts/setup.sh perfetto
	PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --upgrade --target .build/perfetto perfetto==0.59.1
	HANGAR=$(HANGAR) PYTHONPATH=.build/perfetto python3 -B -m unittest discover --start-directory Tests/Perfetto

test-mcp: build
	@scripts/setup.sh mcp
	PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --upgrade --target .build/mcp mcp==2.4.1
	HANGAR=$(abspath $(HANGAR)) PYTHONPATH=.build/mcp python3 -B -m unittest discover --start-directory Tests/MCP

test-clients: build
	@scripts/setup.sh clients
	PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --upgrade --target .build/clients \
		sentry-sdk==3.1.0 sentry-cli==3.8.2 PyJWT==2.15.1 cryptography==51.0.1
	HANGAR=$(abspath $(HANGAR)) PYTHONPATH=.build/clients PATH="$(abspath .build/clients/bin):$$PATH" \
		python3 -B -m unittest discover --start-directory Tests/Clients

test-lab: build build-landmarks
	@scripts/setup.sh lab
	HANGAR=$(abspath $(HANGAR)) python3 -B -m unittest discover --start-directory Tests/Lab

# The manual's Swift is compiled against the debug build's modules.
test-manual: build build-landmarks check-types
	@scripts/setup.sh manual pprof
	python3 -B -m unittest discover --start-directory Tests/Manual

# These two need root, for debootstrap.
test-install: package
	@scripts/setup.sh root shells
	scripts/test-install.sh

test-bare:
	@scripts/setup.sh root
	scripts/test-bare.sh

test-dependent:
	scripts/test-dependent.sh

test-static: build
	scripts/test-static.sh $(HANGAR)

lint:
	@scripts/setup.sh lint
	test -x .build/ruff/bin/ruff || PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --target .build/ruff ruff==0.17.8
	.build/ruff/bin/ruff check --no-cache Tests/Browser/test_status.py Tests/Browser/test_story.py Tests/MCP Tests/Clients Tests/Lab \
		scripts/check_api.py Tests/Manual
	shellcheck .ci/run scripts/test-static.sh scripts/test-races.sh scripts/check-apple-types.sh scripts/build-docs.sh
	find Sources Tests -name '*.[ch]' -exec clang-format-19 --dry-run --Werror {} +
	swift format lint --strict --parallel --recursive Package.swift Sources Tests Tools Sample Examples

check-types:
	@scripts/setup.sh build images
	swift build --build-tests $(SWIFT_FLAGS)

check-apple:
	@scripts/setup.sh apple
	scripts/check-apple.sh

# The libraries' reference, in .build/docs. It is made from the check for iOS, since HangarApple is empty elsewhere.
docs: check-apple
	scripts/build-docs.sh

check-api: check-types
	python3 -B scripts/check_api.py

# BENCH names one benchmark, or passes flags: see `.build/release/hangar-dev --help`.
bench: build build-landmarks
	swift build -c release --product hangar-kit-bench $(SWIFT_FLAGS)
	@scripts/setup.sh bench
	swift build -c release --product hangar-dev $(SWIFT_FLAGS)
	swift build -c release --product Subject $(SWIFT_FLAGS)
	.build/release/hangar-dev bench $(BENCH); status=$$?; $(if $(BENCH),,$(MAKE) bench-lab &&) exit $$status

# LAB may name record, bundle, gate or slower.
bench-lab: build
	@scripts/setup.sh lab perf
	swift build -c release --product hangar-slower-trials $(SWIFT_FLAGS)
	HANGAR=$(abspath $(HANGAR)) python3 -B Tests/Lab/bench.py $(LAB)

bench-clickhouse: build setup-clickhouse
	@scripts/setup.sh bench
	swift build -c release --product hangar-dev $(SWIFT_FLAGS)
	PYTHONPATH=.build/chdb scripts/with-clickhouse.sh .build/release/hangar-dev clickhouse

bench-timeline: build
	@scripts/setup.sh browser
	HANGAR=$(HANGAR) /usr/bin/python3 -B Tests/Browser/bench_timeline.py

# Holds the judgements to their claims on generated data. SIMULATE may name status, compare, fixes or commits, and a share
# of the trials: SIMULATE='status 0.1'.
simulate:
	swift run -c release $(SWIFT_FLAGS) hangar-simulate $(SIMULATE)

sample:
	@scripts/setup.sh build test
	scripts/sample.sh
