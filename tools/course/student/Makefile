RUN := tools/in-env

.PHONY: lab check setup

lab: setup
	$(RUN) jupyter lab $(if $(filter 0,$(shell id -u)),--allow-root) $(LAB_FLAGS) assignments

check: setup
	@$(RUN) env PYTHONPATH=tools python -m course.selfcheck "$(ASSIGNMENT)"

# Some unzip programs forget which files are executable.
setup:
	@chmod +x tools/setup/install tools/setup/conda-env tools/in-env
	@tools/setup/install
