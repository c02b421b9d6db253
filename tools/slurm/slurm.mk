.PHONY: test-slurm

test-slurm: setup ## Run a sweep as a job array on a real single-node Slurm (needs root or sudo)
	$(RUN) go build -o .build/slurm/lsalab ./cmd/lsalab
	tools/slurm/cluster.sh "$(CURDIR)/tools/slurm/test.sh" "$(CURDIR)/.build/slurm/lsalab"
