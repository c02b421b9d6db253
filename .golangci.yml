version: "2"

run:
  allow-parallel-runners: true

formatters:
  enable: [gofmt, goimports]

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    gocritic:
      disabled-checks: [ifElseChain]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Data flows one way: catalog, td, lsa, the engines, their users, figure, display, lab.
      rules:
        notebook:
          files: ["!**/pkg/display/**"]
          deny:
            - {pkg: github.com/janpfeifer/gonb, desc: only display talks to the kernel}
        drawing:
          files: ["!**/pkg/figure/**"]
          deny:
            - {pkg: gonum.org/v1/plot, desc: only figure draws}
        random:
          deny:
            - {pkg: math/rand$, desc: use math/rand/v2}
        numerics:
          files:
            - "**/pkg/{markov,lsa,td,catalog,bounds,certificate,moments,simulate,internal}/**"
            - "!$test"
          deny:
            - {pkg: github.com/go-gota/gota, desc: dataframes are a view of results}
            - {pkg: github.com/lsalab/lsalab/pkg/analysis, desc: it is downstream}
            - {pkg: github.com/lsalab/lsalab/pkg/lemma, desc: it is downstream}
            - {pkg: github.com/lsalab/lsalab/pkg/sweep, desc: it is downstream}
            - {pkg: github.com/lsalab/lsalab/pkg/figure, desc: it is downstream}
        internal:
          files: ["**/pkg/internal/**", "!**/pkg/internal/testproblem/**", "!$test"]
          list-mode: lax
          allow: [github.com/lsalab/lsalab/pkg/internal]
          deny:
            - {pkg: github.com/lsalab/lsalab, desc: pkg/internal is below every other package}
        operators:
          files: ["**/pkg/internal/operator/**", "**/pkg/moments/internal/power/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/lsalab/lsalab/pkg/internal/operator
            - github.com/lsalab/lsalab/pkg/internal/double
          deny:
            - {pkg: github.com/lsalab/lsalab/pkg/moments, desc: solves and powers serve any operator}
            - {pkg: github.com/lsalab/lsalab/pkg/internal/model, desc: solves and powers serve any operator}
        presentation:
          files: ["**/pkg/**", "!**/pkg/{display,grade,lab}/**", "!$test"]
          deny:
            - {pkg: github.com/lsalab/lsalab/pkg/display, desc: it is for notebooks}
        bounds:
          files: ["**/pkg/{markov,lsa,td,catalog,internal,certificate,moments,simulate}/**", "!$test"]
          deny:
            - {pkg: github.com/lsalab/lsalab/pkg/bounds, desc: the engines check each other only if independent}
        certificate:
          files: ["**/pkg/{markov,lsa,td,catalog,internal,bounds,moments,simulate}/**", "!$test"]
          deny:
            - {pkg: github.com/lsalab/lsalab/pkg/certificate, desc: the engines check each other only if independent}
        moments:
          files: ["**/pkg/{markov,lsa,td,catalog,internal,bounds,certificate,simulate}/**", "!$test"]
          deny:
            - {pkg: github.com/lsalab/lsalab/pkg/moments, desc: the engines check each other only if independent}
        simulate:
          files: ["**/pkg/{markov,lsa,td,catalog,internal,bounds,certificate,moments}/**", "!$test"]
          deny:
            - {pkg: github.com/lsalab/lsalab/pkg/simulate, desc: the engines check each other only if independent}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
