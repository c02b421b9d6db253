PLATFORMS = linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64

.PHONY: release test-release

release: setup ## Build the command line for Linux, macOS and Windows in dist/
	$(RUN) tools/release/pack "$(VERSION)" dist $(PLATFORMS)

test-release: setup
	$(RUN) python -m unittest discover --verbose --start-directory tools/release/tests
