.PHONY: release api test-api

release: setup ## Build the command line for Linux, macOS and Windows in dist/
	$(RUN) .tools/release "$(VERSION)"

api: setup ## Record the exported API, which later changes must keep
	$(RUN) go run ./.tools/api -record .ci/api.txt

test-api: setup
	$(RUN) go run ./.tools/api .ci/api.txt
