.PHONY: test-kernel

test: test-kernel
test-kernel: setup ## Test the kernel, and JupyterLab in a browser
	$(UNITTEST) $(patsubst tools/kernel/tests/%.py,kernel.tests.%,$(wildcard tools/kernel/tests/test_*.py))
