.PHONY: release

release: setup ## Build the command line for Linux, macOS and Windows in dist/
	$(RUN) tools/release/pack "$(VERSION)"
