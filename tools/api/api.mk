.PHONY: api test-api

api: setup ## Record the exported API, which later changes must keep
	$(RUN) go run ./tools/api -record .ci/api.txt

test-api: setup
	$(RUN) go run ./tools/api .ci/api.txt
