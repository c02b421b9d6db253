BENCH_ENV := .build/bench-env

.PHONY: bench

bench: setup ## Measure speed against Numba and NumPy (twenty minutes; see docs/performance.md)
	@tools/setup/conda-env tools/bench/environment.yml "$(CURDIR)/$(BENCH_ENV)" "NumPy and Numba"
	@$(RUN) $(BENCH_ENV)/bin/python tools/bench/compare.py $(BENCH_FLAGS)
