package grade

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/lsalab/lsalab/pkg/lsa"
	"github.com/lsalab/lsalab/pkg/markov"
)

// submitter is the id that the student typed into the notebook. The grader sets it,
// and it is read before any code of the notebook runs, so no answer can change it.
var submitter = os.Getenv("LSALAB_STUDENT")

// Rand returns random numbers that depend only on a student's id and a topic. Case
// and surrounding spaces in the id do not count. During grading, the id that the
// student typed into the notebook replaces the one given here.
func Rand(student, topic string) *rand.Rand {
	if submitter != "" {
		student = submitter
	}
	student = strings.ToLower(strings.TrimSpace(student))
	return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(student + "\n" + topic))))
}

// Matrix returns a matrix whose entries are random hundredths from −1 to 1.
// It panics unless both sizes are from 1 to 50.
func Matrix(rng *rand.Rand, rows, columns int) [][]float64 {
	checkSizes(rows, columns)
	m := make([][]float64, rows)
	for i := range m {
		for range columns {
			m[i] = append(m[i], float64(rng.IntN(201)-100)/100)
		}
	}
	return m
}

// Chain returns a random transition matrix whose entries are positive hundredths.
// Each state keeps at least half of the probability, so the chain has a memory.
// It panics unless there are from 1 to 50 states.
func Chain(rng *rand.Rand, states int) [][]float64 {
	checkSizes(states)
	m := make([][]float64, states)
	for i := range m {
		row := make([]float64, states)
		floats.AddConst(1, row)
		stay := min(49+rng.IntN(35), 100-states)
		row[i] += float64(stay)
		for left := 100 - states - stay; left > 0; {
			share := 1 + rng.IntN(left)
			row[(i+1+rng.IntN(max(states-1, 1)))%states] += float64(share)
			left -= share
		}
		for j := range row {
			row[j] /= 100
		}
		m[i] = row
	}
	return m
}

// Problem returns a random recursion that meets Assumptions 1 to 3 as it stands:
// its chain mixes, ‖A(x)‖ < 1, Ā is Hurwitz, and b has mean 0, so that θ* = 0.
// It panics unless both sizes are from 1 to 50.
func Problem(rng *rand.Rand, states, dimension int) lsa.Spec {
	p := lsa.Spec{Transition: Chain(rng, states), B: Matrix(rng, states, dimension), Theta0: Matrix(rng, 1, dimension)[0]}
	for range states {
		// No entry of the perturbation exceeds 0.45/d, so its norm is at most 0.45.
		a := Matrix(rng, dimension, dimension)
		for i, row := range a {
			for j := range row {
				row[j] = math.Trunc(450*row[j]/float64(dimension)) / 1000
			}
			row[i] -= 0.5
		}
		p.A = append(p.A, a)
	}
	mean := make([]float64, dimension)
	for x, weight := range Must(Must(markov.New(p.Transition)).Stationary(context.Background())) {
		floats.AddScaled(mean, weight, p.B[x])
	}
	for _, b := range p.B {
		floats.Sub(b, mean)
	}
	return p
}

func checkSizes(sizes ...int) {
	for _, n := range sizes {
		if n < 1 || n > 50 {
			panic(fmt.Sprintf("grade: a size of %d is outside 1 to 50", n))
		}
	}
}
