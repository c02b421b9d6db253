package sweep

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"

	"github.com/lsalab/lsalab/pkg/internal/model"
)

// fingerprint recognises a problem by its content. What is discrete must be the same,
// and its numbers the same but for their last digits, because processors differ in
// whether they round a product before adding to it. Folders store it, so its recipe
// must not change.
type fingerprint struct {
	Graph         string `json:"graph"` // a hash of what can follow what
	Start         sketch `json:"start,omitzero"`
	Theta0        sketch `json:"theta0,omitzero"`
	Probabilities sketch `json:"probabilities,omitzero"`

	// Of a reward process.
	Rewards  sketch `json:"rewards,omitzero"`
	Weights  sketch `json:"weights,omitzero"`
	Features sketch `json:"features,omitzero"`

	// Of a general recursion.
	Updates sketch `json:"updates,omitzero"`
}

// newFingerprint takes a general recursion, or TD(0) on a reward process.
func newFingerprint(m *model.System) fingerprint {
	f := fingerprint{Graph: hashGraph(m)}
	f.Start.add(m.Initial.Probability...)
	f.Theta0.add(m.Theta0...)
	for _, law := range m.Laws {
		f.Probabilities.add(law.Probability...)
	}
	if m.TD == nil {
		var u model.Update
		for x := range m.Next {
			m.Update(x, &u)
			a, b := u.Matrices()
			f.Updates.add(a.RawMatrix().Data...)
			f.Updates.add(b...)
		}
		return f
	}
	for _, t := range m.TD.Transitions {
		f.Rewards.add(t.Reward)
		f.Weights.add(t.Weight)
	}
	if !m.TD.Tabular {
		f.Features = sketchFeatures(m.TD.Features, m.Dim)
	}
	return f
}

// sketchFeatures measures each feature against its largest value in any state. Near a
// zero, such as cos(π/2), two processors need not agree on a single digit.
func sketchFeatures(features []model.Vector, dim int) sketch {
	largest, dense := make([]float64, dim), make([]float64, dim)
	for _, phi := range features {
		for k, x := range phi.Value {
			j := phi.Position(k)
			largest[j] = max(largest[j], math.Abs(x))
		}
	}
	var s sketch
	s.add(largest...)
	for _, phi := range features {
		clear(dense)
		phi.AddTo(dense, 1)
		for j, x := range dense {
			s.addShare(x / cmp.Or(largest[j], 1))
		}
	}
	return s
}

func hashGraph(m *model.System) string {
	sum := sha256.New()
	add := func(list ...int32) { // a hash never fails
		_ = binary.Write(sum, binary.LittleEndian, int32(len(list)))
		_ = binary.Write(sum, binary.LittleEndian, list)
	}
	add(m.Next...)
	for _, law := range m.Laws {
		add(law.Outcome...)
	}
	add(m.Initial.Outcome...)
	if m.TD != nil {
		ends := make([]int32, 0, 2*len(m.TD.Transitions))
		for _, t := range m.TD.Transitions {
			ends = append(ends, t.From, t.To)
		}
		add(ends...)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// differences names the parts in which two problems differ.
func (f fingerprint) differences(other fingerprint) []string {
	var names []string
	for _, part := range []struct {
		name string
		same bool
	}{
		{"possible first states or transitions", f.Graph == other.Graph},
		{"start", f.Start.matches(other.Start)},
		{"θ₀", f.Theta0.matches(other.Theta0)},
		{"probabilities", f.Probabilities.matches(other.Probabilities)},
		{"rewards", f.Rewards.matches(other.Rewards)},
		{"importance weights", f.Weights.matches(other.Weights)},
		{"features", f.Features.matches(other.Features)},
		{"A or b", f.Updates.matches(other.Updates)},
	} {
		if !part.same {
			names = append(names, part.name)
		}
	}
	return names
}
