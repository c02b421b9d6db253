RUN := tools/in-env

.PHONY: lab check setup unpacked

lab: setup
	$(RUN) jupyter lab $(if $(filter 0,$(shell id -u)),--allow-root) $(LAB_FLAGS) assignments

check: setup
	@$(RUN) env PYTHONPATH=tools python -m course.selfcheck "$(ASSIGNMENT)"

setup: unpacked
	@tools/setup/install

# Mends what unpacking leaves. Some unzip programs forget which files are executable. And over an
# older handout, the sources that this library no longer has would stop it from compiling.
unpacked:
	@chmod +x tools/setup/install tools/setup/conda-env tools/in-env .tools/in-env
	@find pkg -name '*.go' -o -name '*.s' | grep -vxFf .library | while read -r file; do \
		echo "Moving $$file to .superseded/: it is not in this handout's library"; \
		mkdir -p ".superseded/$${file%/*}" && mv "$$file" ".superseded/$$file" || exit; \
	done
