package kernel

import (
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/testproblem"
)

const states, successors = 7, 3

func normal(rng *rand.Rand, n int) []float64 { return testproblem.Normal(rng, 1, n, 1)[0] }

// randomChain has one edge for each outcome, in order.
func randomChain(rng *rand.Rand) (c *Chain, which []int32) {
	var laws [][]float64
	var next []int32
	for range states {
		laws = append(laws, testproblem.Law(rng, successors))
	}
	for edge := range int32(states * successors) {
		which, next = append(which, edge), append(next, rng.Int32N(states))
	}
	return NewChain(laws, next), which
}

// randomRules returns one rule for each loop.
func randomRules(rng *rand.Rand, d int, which []int32) map[string]Rule {
	system := func(decay float64, weight func() float64, features func() model.Vector) *model.System {
		t := &model.TD{Discount: 0.9, Decay: decay}
		for range states {
			t.Features = append(t.Features, features())
		}
		for range which {
			t.Transitions = append(t.Transitions, model.Transition{
				From: rng.Int32N(states), To: rng.Int32N(states+1) - 1, Reward: rng.NormFloat64(), Weight: weight(),
			})
		}
		return &model.System{Dim: d, TD: t}
	}
	one := func() float64 { return 1 }
	full := func() model.Vector { return model.Vector{Value: normal(rng, d)} }
	unit := func() model.Vector { return model.Vector{Index: []int32{rng.Int32N(int32(d))}, Value: []float64{1}} }
	td := system(0, rng.Float64, full).TD
	method := &model.Kernel{Features: td.Features, Transitions: td.Transitions, Discount: 0.9, Dim: d, HasTrace: true, Move: everyCoefficient}
	return map[string]Rule{
		"method":  NewMethod(method, which),
		"dense":   NewDense(d, len(which), which, func(int) (a, b []float64) { return normal(rng, d*d), normal(rng, d) }),
		"td":      NewTD(system(0, one, full), which),
		"tabular": NewTabular(system(0, one, unit), which),
		"traced":  NewTD(system(0.7, rng.Float64, full), which),
	}
}

// everyCoefficient is a method that reads and sets all that a lane has.
func everyCoefficient(lanes []model.Lane, step float64) {
	for i := range lanes {
		l := &lanes[i]
		l.Trace.Keep, l.Trace.Phi, l.Decay = 0.7, l.Rho, step
		l.Theta = model.Along{Z: step * l.Delta(), Phi: step * l.PhiW, Next: step * l.TraceW}
		l.W = model.Along{Z: step * l.Overlap, Phi: step * l.Delta(), Next: step * l.PhiW}
	}
}

func use(t *testing.T, l loops) {
	before := active
	t.Cleanup(func() { active = before })
	active = l
}

// finalBits runs a rule through blocks of several lengths, projecting and summing after each.
func finalBits(c *Chain, rule Rule, d, lanes int) (bits []uint64) {
	rng := testproblem.Rand(d)
	w, s := c.NewWalker(lanes), rule.NewState(lanes)
	s.Reset(normal(rng, d))
	for lane := range lanes {
		w.Start(lane, rng)
	}
	sum := make([]float64, (lanes-1)*s.Stride)
	for _, rows := range []int{1, 2, 1, 17, 40} {
		path, steps := make([]uint32, rows*lanes), testproblem.Law(rng, rows+50)[:rows]
		w.Walk(path)
		rule.Apply(s, path, steps)
		s.Project(math.Sqrt(float64(d)), nil)
		s.AddTo(sum)
	}
	for _, x := range slices.Concat(s.Theta, sum) {
		bits = append(bits, math.Float64bits(x))
	}
	return bits
}

func TestEveryProcessorGivesTheSameBits(t *testing.T) {
	all := supported()
	if len(all) == 1 {
		t.Skip("this processor has only the portable loops")
	}
	for d := 1; d <= 41; d++ {
		rng := testproblem.Rand(d)
		c, which := randomChain(rng)
		for name, rule := range randomRules(rng, d, which) {
			for lanes := MinLanes; lanes <= MaxLanes; lanes += MinLanes {
				use(t, portable)
				want := finalBits(c, rule, d, lanes)
				if x := math.Float64frombits(want[0]); x == 0 || math.IsNaN(x) {
					t.Fatalf("%s, d = %d: θ is %v, which would compare nothing", name, d, x)
				}
				for _, l := range all {
					use(t, l)
					if !slices.Equal(finalBits(c, rule, d, lanes), want) {
						t.Errorf("%s, d = %d, %d lanes: %s differs from portable Go", name, d, lanes, l.name)
					}
				}
			}
		}
	}
}

func TestProjectionLeavesOverflowsToTheCaller(t *testing.T) {
	for _, l := range supported() {
		use(t, l)
		s, handed := newState(MinLanes, group), 0
		copy(s.Theta, []float64{3, 4})
		s.Theta[group], s.Theta[2*group] = 1e200, 0.5
		s.Project(2.5, func([]float64) { handed++ })
		if got := []float64{s.Theta[0], s.Theta[1], s.Theta[group], s.Theta[2*group]}; handed != 1 || !slices.Equal(got, []float64{1.5, 2, 1e200, 0.5}) {
			t.Errorf("%s gives %v, and hands on %d lanes", l.name, got, handed)
		}
	}
}

// The words are those of Blackman and Vigna's xoshiro256++ from the state 1, 2, 3, 4.
func TestRandomWords(t *testing.T) {
	w, words := Walker{lanes: 1}, make([]uint64, 5)
	for i := range w.random {
		w.random[i][0] = uint64(i + 1)
	}
	random(&w, words)
	if want := []uint64{41943041, 58720359, 3588806011781223, 3591011842654386, 9228616714210784205}; !slices.Equal(words, want) {
		t.Errorf("got the words %v, want %v", words, want)
	}
}

func TestEdgesFollowTheirLaws(t *testing.T) {
	laws := [][]float64{{1}, {0.5, 0.001, 0.299, 0.2}, {0.9, 0.1}}
	law, next := []int32{0, 1, 1, 1, 1, 2, 2}, []int32{1, 0, 1, 1, 2, 1, 0}
	w, path := NewChain(laws, next).NewWalker(MaxLanes), make([]uint32, 30000*MaxLanes)
	for lane := range MaxLanes {
		w.Start(lane, testproblem.Rand(lane))
	}
	w.Walk(path)
	visits, counts := make([]float64, len(laws)), make([]float64, len(next))
	for i, edge := range path {
		want := int32(len(laws) - 1)
		if i >= MaxLanes {
			want = next[path[i-MaxLanes]]
		}
		if law[edge] != want {
			t.Fatalf("entry %d is edge %d, which is not of law %d", i, edge, want)
		}
		visits[want]++
		counts[edge]++
	}
	for edge, p := range slices.Concat(laws...) {
		if n := visits[law[edge]]; math.Abs(counts[edge]/n-p) > 4*math.Sqrt(p*(1-p)/n) {
			t.Errorf("edge %d has frequency %v, over 4 standard errors from %v", edge, counts[edge]/n, p)
		}
	}
}

// A processor with AVX-512 would not notice if the AVX2 loops used its registers.
func TestAVX2LoopsUseOnlySixteenRegisters(t *testing.T) {
	source, err := os.ReadFile("loops_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	functions := regexp.MustCompile(`(?s)TEXT ·\w+AVX2\(.*?RET`).FindAll(source, -1)
	if len(functions) == 0 {
		t.Fatal("found no AVX2 loops")
	}
	for _, f := range functions {
		if register := regexp.MustCompile(`\b(Z\d+|[XY](1[6-9]|[23]\d))\b`).Find(f); register != nil {
			t.Errorf("%.20s uses %s", f, register)
		}
	}
}

func TestLoopsAllocateNothing(t *testing.T) {
	rng := testproblem.Rand(1)
	c, which := randomChain(rng)
	for _, l := range supported() {
		use(t, l)
		for name, rule := range randomRules(rng, 9, which) {
			w, s, path, steps := c.NewWalker(MinLanes), rule.NewState(MinLanes), make([]uint32, 2*MinLanes), []float64{0.1, 0.1}
			n := testing.AllocsPerRun(5, func() { w.Walk(path); rule.Apply(s, path, steps) })
			if n > 0 {
				t.Errorf("%s %s: %v allocations", l.name, name, n)
			}
		}
	}
}
