package model

// Kernel is a method restated for speed. It fits any method whose vectors are θ, at most one
// vector w of auxiliary weights, and one trace z, if they move only along z, φ and φ′. Move
// then needs nothing but scalars, and vector instructions do the rest.
//
// The iterate is θ, followed by w or by one auxiliary scalar if the method has either.
type Kernel struct {
	Features    []Vector // of each state
	Transitions []Transition
	Discount    float64 // in δ
	Dim         int     // of θ

	HasWeights, HasScalar, HasTrace bool

	// Move sets the lanes' coefficients for a step, the same ones each time, and updates their scalars.
	Move func(lanes []Lane, step float64)
}

// Lane is one update of one run, as a [Kernel] sees it. In order,
//
//	z ← Trace.Keep z + Trace.Phi φ,
//	θ ← θ + Theta.Z z + Theta.Phi φ + Theta.Next φ′,
//	w ← w − Decay w + W.Z z + W.Phi φ + W.Next φ′.
type Lane struct {
	// Before the update. The vector code writes the first four at once, and then the next two.
	Change      float64 // (γφ′ − φ)ᵀθ
	PhiW        float64 // φᵀw
	TraceW      float64 // zᵀw
	Overlap     float64 // zᵀφ
	Reward, Rho float64

	Scalar      float64 // learned
	ScalarTrace float64 // cleared with z

	Trace    struct{ Keep, Phi float64 }
	Theta, W Along
	Decay    float64
}

// Delta returns the TD error δ.
func (l *Lane) Delta() float64 { return l.Reward + l.Change }

// Along is a combination of the new trace and the two feature vectors.
type Along struct{ Z, Phi, Next float64 }

// Update sets u to the update of a sample with d features. It is for a method that needs no earlier trace and
// has no scalar, so that it moves in proportion to δ and to φᵀw, and lets w decay.
func (k *Kernel) Update(u *Update, d int, here, next Vector, reward, rho float64) {
	dim, l := d, &u.lane[0]
	if k.HasWeights {
		dim *= 2
	}
	// direction sets v to the move for given values of δ and φᵀw.
	direction := func(v *Vector, delta, phiW float64) {
		*l = Lane{Change: delta, PhiW: phiW, Rho: rho}
		k.Move(u.lane[:], 1)
		parts := make([]Part, 0, 4)
		for block, a := range [...]Along{l.Theta, l.W} {
			for _, p := range [...]Part{{float64(a.Z*l.Trace.Phi) + a.Phi, here, block * d}, {a.Next, next, block * d}} {
				if p.Scale != 0 {
					parts = append(parts, p)
				}
			}
		}
		v.SetSum(dim, parts...)
	}

	u.SetTerms(dim, 0)
	term := u.AddTerm()
	direction(&term.U, 1, 0)
	term.V.SetSum(dim, Part{Scale: k.Discount, Vector: next}, Part{Scale: -1, Vector: here})
	term.C = reward
	if !k.HasWeights {
		return
	}
	term = u.AddTerm()
	direction(&term.U, 0, 1)
	term.V.SetSum(dim, Part{1, here, d})
	for i := 0; l.Decay != 0 && i < d; i++ {
		term = u.AddTerm()
		term.U.SetSum(dim, Part{-l.Decay, Unit(i), d})
		term.V.SetSum(dim, Part{1, Unit(i), d})
	}
}
