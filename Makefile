VENV := .venv
OLDER_COMPILERS := 0.11.2 0.12.3
FUZZ_SECONDS := 600
SKIPPED := $(CURDIR)/target/skipped.txt
export PATH := $(PATH):$(CURDIR)/.tools/bin:$(CURDIR)/.tools/npm/node_modules/.bin
# The Cargo profile of the examples, the tests and the lints. CI gives all the same one, so that they share their builds.
PROFILE := dev
CARGO_FLAGS = --locked --profile $(PROFILE)
# The modules of the suite that `make quick` leaves out.
SLOW := cases:: cluster:: diff:: known:: logins:: nightly:: page:: properties:: publish:: semver:: services::
SUITE = cargo test $(CARGO_FLAGS) --test suite --

.PHONY: example order compilers editor test quick dist test-dist lint features conformance differential fuzz bench clean

example:
	cargo run $(CARGO_FLAGS) --quiet -- generate examples/shop.yaml

# Runs the example program without the kcl command.
order: example $(VENV)/installed
	$(VENV)/bin/python examples/run.py examples/order.k shop=out/shop

# Installs the KCL compilers.
compilers: $(VENV)/installed

$(VENV)/installed: tests/tools/requirements.txt Makefile
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	for version in $(OLDER_COMPILERS); do \
	  $(VENV)/bin/pip install --quiet --upgrade --target $(VENV)/kcl-$$version kcl-lib==$$version || exit; \
	done
	touch $@

# Installs yaml-language-server and kubeconform, which read our JSON Schemas in tests. Needs npm and Go.
editor:
	npm install --silent --no-audit --no-fund --no-package-lock --prefix .tools/npm yaml-language-server@2.0.0
	GOBIN=$(CURDIR)/.tools/bin go install github.com/yannh/kubeconform/cmd/kubeconform@v0.8.0

test: $(VENV)/installed
	-tests/tools/fetch
	@mkdir -p target && : > $(SKIPPED)
	SKIPPED=$(SKIPPED) cargo test $(CARGO_FLAGS)
	@if [ -s $(SKIPPED) ]; then sort $(SKIPPED); else echo "No test was skipped."; fi

# The unit tests, and the part of the suite that is quick.
quick: $(VENV)/installed
	cargo test $(CARGO_FLAGS) --lib --test suite -- $(addprefix --skip ,$(SLOW))

# A wheel and an archive for this machine, in dist/.
dist: PROFILE := dist
dist: $(VENV)/installed
	rm -rf dist
	$(VENV)/bin/maturin build --profile $(PROFILE) --out dist
	packaging/archive dist/*.whl

test-dist: dist
	$(SUITE) --ignored dist::

# The features named are those of a normal build, less the one that links libFuzzer.
lint:
	cargo fmt --all --check
	cargo clippy $(CARGO_FLAGS) --workspace --all-targets --no-default-features --features kcl-export/default -- --deny warnings

# Lints the library with no feature and with each feature alone. With no feature, it must depend on no network crate.
features:
	for feature in "" cli http cluster oci proto; do \
	  cargo clippy $(CARGO_FLAGS) --no-default-features --features "$$feature" -- --deny warnings || exit; \
	done
	cargo tree --locked --no-default-features --edges normal --prefix none > target/crates.txt
	! grep -E '^(tokio|futures|mio|hyper|http|h2|reqwest|rustls|aws-lc|ring|openssl|native-tls)[ -]' target/crates.txt

# These two suites take minutes, so they run an optimised binary.
conformance differential: PROFILE := ci

# Needs ../shared, or SHARED=folder.
conformance: $(VENV)/installed
	$(SUITE) --ignored --show-output conformance::

# Also needs kube-apiserver and etcd. SEED and OBJECTS (for each case) widen the search.
differential: $(VENV)/installed
	$(SUITE) --ignored --show-output --test-threads 2 server:: server_updates::

# Needs cargo-fuzz. Without a sanitizer it runs on stable Rust, and the crate has no unsafe code.
fuzz:
	mkdir -p .fuzz/corpus/spec
	cp examples/shop.yaml .fuzz/corpus/spec
	for target in spec constraints; do \
	  cargo fuzz run --fuzz-dir .fuzz --sanitizer none $$target -- -max_total_time=$(FUZZ_SECONDS) -timeout=20 || exit; \
	done

# Needs ../shared, hyperfine, GNU time and docker-registry, and Go for kubeconform. PARTS chooses among the parts in bench/__main__.py.
bench: $(VENV)/installed
	cargo build --locked --profile dist
	-$(MAKE) editor
	$(VENV)/bin/python bench $(PARTS)

clean:
	cargo clean
	rm -rf $(VENV) dist out/*/
