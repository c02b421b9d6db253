// Command gen writes the assembly versions of package kernel's loops. Each is
// described once, on vectors of eight numbers, and emitted for AVX-512 and AVX2.
// Run it with `make kernels`. Its argument is the folder to write in.
package main

//nolint:revive // avo's instructions are meant to be dot-imported.
import (
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"

	. "github.com/mmcloughlin/avo/build"
)

// These are package kernel's constants.
const (
	group       = 8
	smallDim    = 4
	unrolledMax = 4
	edgeSize    = 24 // in bytes
)

func main() {
	flag.Parse()
	os.Args = os.Args[:1] // avo would write the folder into the files
	// The kernel's types are read from its own module, and as arm64 sees them, where
	// they compile without the files written here.
	if err := errors.Join(os.Chdir(".."), os.Setenv("GOARCH", "arm64")); err != nil {
		log.Fatal(err)
	}
	Package(".")
	ConstraintExpr("!purego")

	walk()
	tabular()
	for dim := 1; dim <= smallDim; dim++ {
		small(dim)
	}
	for _, m := range []machine{avx512, avx2} {
		m.random()
		m.dense()
		for _, pass := range lanePasses {
			m.method(pass, 0)
			m.method(pass, 1)
		}
		m.accumulate()
		m.project()
		for vectors := range unrolledMax + 1 {
			m.td("td", false, vectors)
			m.td("traced", true, vectors)
		}
	}

	out := filepath.Join(flag.Arg(0), "loops_amd64")
	if err := errors.Join(flag.Set("out", out+".s"), flag.Set("stubs", out+".go"), flag.Set("pkg", "kernel")); err != nil {
		log.Fatal(err)
	}
	Generate()
}

// function emits a function that keeps none of its arguments.
func function(name, parameters string, body func()) {
	TEXT(name, NOSPLIT, "func("+parameters+")")
	Pragma("noescape")
	body()
	VZEROUPPER()
	RET()
}
