//go:build unix

// Command timer is lsalab's side of compare.py. It times one call on a JSON
// problem, and prints the result as JSON. A simulation's time leaves out finding θ*.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/moments"
	"github.com/lsalab/lsalab/pkg/simulate"
	"github.com/lsalab/lsalab/pkg/td"
)

var (
	step     = flag.Float64("step", 0, "the constant step")
	lambda   = flag.Float64("lambda", 0, "TD's λ")
	at       = flag.String("at", "[]", "the times, as a JSON list")
	runs     = flag.Int("runs", 0, "the number of runs")
	episodic = flag.Bool("episodic", false, "end an episode on each arrival at state 0")
	steady   = flag.Bool("steady", false, "time the exact steady state, not a simulation")
	loops    = flag.Bool("loops", false, "only name the best loops that this processor runs")
)

func main() {
	flag.Parse()
	if *loops {
		fmt.Println(bestLoops())
		return
	}
	ctx, src := context.Background(), load(flag.Arg(0))
	plan := lsa.Plan{Step: lsa.Constant(*step)}
	check(json.Unmarshal([]byte(*at), &plan.At))

	var result struct{ CPU, Wall, MSE, StdErr float64 }
	if !*steady {
		must(src.FixedPoint(ctx))
	}
	runtime.GC()
	started, used := time.Now(), cpuTime()
	if *steady {
		result.MSE = must(moments.Steady(ctx, src.(*lsa.System), *step, lsa.Metric{})).MSE
	} else {
		last := must(simulate.MSE(ctx, src, plan, simulate.Options{Runs: *runs, Seed: 1})).Last()
		result.MSE, result.StdErr = last.Value, last.StdErr
	}
	result.CPU, result.Wall = (cpuTime() - used).Seconds(), time.Since(started).Seconds()
	check(json.NewEncoder(os.Stdout).Encode(result))
}

func load(path string) lsa.Model {
	problem := must(catalog.Load(context.Background(), path, catalog.Options{}))
	if *episodic {
		spec := problem.Process.Spec()
		spec.Start = make([]float64, len(problem.Process.States()))
		spec.Start[0] = 1
		for i := range spec.Transitions {
			spec.Transitions[i].Terminal = spec.Transitions[i].To == 0
		}
		problem.Process = must(td.New(spec))
	}
	return must(problem.Model(td.Method{Lambda: *lambda}))
}

func bestLoops() string {
	switch {
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return "AVX-512"
	case cpu.X86.HasAVX2 && cpu.X86.HasBMI2:
		return "AVX2"
	}
	return "Portable Go"
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
