# The build is CMake's. This file adds what a fresh machine needs first.
SCRIPTED_BENCHES := $(addprefix bench-,startup rules innermost aterm stratego source syntax scaling lsp)
BENCHES := $(SCRIPTED_BENCHES) bench-lint bench-race bench-library bench-trace-page bench-ag
.PHONY: all demo test bench clean $(BENCHES)

all:
	@scripts/need build
	@test -f build/build.ninja || cmake --preset default
	@cmake --build --preset default

demo: all
	@echo "In how many ways can 11 queens share a board? examples/queens.rec counts them by rewriting alone:"
	build/pleach reduce examples/queens.rec --engine native --stats

test: all
	@cmake --build --preset default --target test-programs
	@ctest --preset default --parallel $$(nproc)

# If a benchmark misses its target, the others still run, and `make bench` fails at the end.
bench: all
	@scripts/need bench
	@$(MAKE) --no-print-directory --keep-going --jobs=1 $(BENCHES)

$(SCRIPTED_BENCHES): bench-%:
	@python3 -B bench/$*.py build/pleach

# SARIF_SCHEMA=FILE also validates the SARIF output against that schema.
bench-lint:
	@python3 -B bench/lint.py build/pleach $(if $(SARIF_SCHEMA),--sarif-schema "$(SARIF_SCHEMA)")

bench-race:
	@scripts/need race
	@python3 -B bench/race/race.py build/pleach

bench-library:
	@python3 bench/library/run.py

bench-trace-page:
	@scripts/need browser
	@python3 bench/trace_page.py build/pleach

bench-ag:
	@cmake --build --preset default --target ag-bench
	@build/bench/ag/ag-bench

clean:
	rm -rf build
