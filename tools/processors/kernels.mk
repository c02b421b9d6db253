# The simulator's assembly, and the generator that writes it.
KERNELS := pkg/simulate/internal/kernel

.PHONY: kernels lint-kernels

kernels: setup ## Regenerate the vector kernels
	$(RUN) go generate ./$(KERNELS)

# The generator is a module of its own, which ./... does not reach.
lint: lint-kernels
lint-kernels: setup
	cd $(KERNELS)/gen && "$(CURDIR)/$(RUN)" golangci-lint run
	mkdir -p .build/kernels
	$(RUN) go run -C $(KERNELS)/gen . "$(CURDIR)/.build/kernels"
	for file in loops_amd64.s loops_amd64.go; do cmp $(KERNELS)/$$file .build/kernels/$$file || exit; done
	GOARCH=arm64 $(RUN) go vet ./$(KERNELS)
