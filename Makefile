# A target that needs Go, Jupyter or a linter depends on `setup` and starts its
# commands with $(RUN). A comment after ## appears in `make help`.
RUN := tools/in-env

# Some tests run make themselves, as a user would: without the flags of this one.
UNITTEST := $(RUN) env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL PYTHONPATH=tools python -m unittest --verbose

PYTHON = $(shell find tools -name '*.py' ! -path '*/tests/*')

.DEFAULT_GOAL := help
.PHONY: help setup lab kernel test lint test-go test-tidy

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-18s%s\n", $$1, $$2}' $(MAKEFILE_LIST)

setup: ## Install Go, Jupyter and the kernel in .env (other targets do this for you)
	@tools/setup/install

lab: setup ## Open JupyterLab on the notebooks, or on DIR=folder
	$(RUN) jupyter lab $(if $(filter 0,$(shell id -u)),--allow-root) $(LAB_FLAGS) \
		$(if $(DIR),"$(DIR)",--ServerApp.root_dir=. --LabApp.default_url=/lab/tree/notebooks/00-tour.ipynb)

kernel: setup ## Offer the kernel to your own Jupyter or editor
	$(RUN) jupyter kernelspec install --user .env/share/jupyter/kernels/lsalab

# Most tests can use only one core, so two targets run at a time. Each prints when it has ended.
ifneq ($(filter test test-assignments test-classroom,$(MAKECMDGOALS)),)
MAKEFLAGS += --jobs=2 $(if $(filter output-sync,$(.FEATURES)),--output-sync)
endif

test: lint test-go reproduce ## Run the linters, the notebooks, and the tests of the library and the tools

lint: setup ## Run the Go and Python linters
	$(RUN) golangci-lint run ./...
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) python -m mypy --config-file tools/mypy.ini $(PYTHON)
# What .tools keeps for older scripts: see tools/README.md.
	$(RUN) python -m mypy --config-file tools/mypy.ini .tools/course/__init__.py
	cmp tools/slurm/sweep.sbatch .tools/slurm/sweep.sbatch

# `lint` has vet's checks.
test-go: setup
	$(RUN) go test -vet=off ./...

# Not a part of `test`: tidying fetches what the dependencies' own tests import.
test-tidy: setup
	$(RUN) go mod tidy -diff
	$(RUN) go mod tidy -C $(KERNELS)/gen -diff

# Each job in tools/ adds its own targets, and may add prerequisites to `test` and `lint`.
include $(sort $(wildcard tools/*/*.mk))
