.PHONY: test-kernel

# Nobody presses Tab in these, and gopls would cost each notebook some seconds.
reproduce refresh: export LSALAB_COMPLETION = off

test: test-kernel
test-kernel: setup ## Test the kernel, and JupyterLab in a browser
	$(UNITTEST) $(patsubst tools/kernel/tests/%.py,kernel.tests.%,$(wildcard tools/kernel/tests/test_*.py))
