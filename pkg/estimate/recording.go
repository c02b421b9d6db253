package estimate

import (
	"math"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/td"
)

const (
	// maxRecorded is the memory for the samples that are replayed, in numbers: 200 MB.
	maxRecorded = 25_000_000
	// sampleCost is what a sample takes beside its features, in numbers.
	sampleCost = 16
)

// recording holds the first samples of a log, with sparse features kept sparse.
type recording struct {
	samples []recorded
	starts  []int // the samples that continue no earlier one
	numbers int
}

type recorded struct {
	here, next       *model.Vector
	reward, weight   float64
	run              int
	terminal, starts bool
}

// add keeps a sample while there is room.
func (r *recording) add(record catalog.Record, sample td.Sample) {
	if r.numbers > maxRecorded {
		return
	}
	s := recorded{reward: record.Reward, weight: record.Weight, run: record.Run, terminal: record.Terminal, starts: record.Starts()}
	if record.First {
		s.here = r.keep(sample.Features)
	} else {
		s.here = r.samples[len(r.samples)-1].next
	}
	s.next = &model.Vector{}
	if !record.Terminal {
		s.next = r.keep(sample.Next)
	}
	if s.starts {
		r.starts = append(r.starts, len(r.samples))
	}
	r.samples, r.numbers = append(r.samples, s), r.numbers+sampleCost
}

func (r *recording) keep(features []float64) *model.Vector {
	v := model.Compress(features)
	r.numbers += cap(v.Value) + cap(v.Index)/2
	return &v
}

// offset returns where the i-th of n replays begins. They are evenly spaced, and begin with an
// episode if there are enough of those.
func (r *recording) offset(i, n int) int {
	if len(r.starts) >= n {
		return r.starts[i*len(r.starts)/n]
	}
	return i * len(r.samples) / n
}

// meanSize returns the mean of ‖φ‖².
func (r *recording) meanSize() float64 {
	sum := 0.0
	for _, s := range r.samples {
		sum += math.Pow(s.here.Norm(), 2)
	}
	return sum / float64(len(r.samples))
}

// player hands out a recording's samples, with their features in the order of an estimate's θ.
type player struct {
	*recording
	place      places
	here, next []float64
}

func (r *recording) player(e *Estimate) *player {
	return &player{recording: r, place: e.place, here: make([]float64, len(e.Theta)), next: make([]float64, len(e.Theta))}
}

// sample returns the k-th, counting on from the first after the last. It is valid until the next call.
func (p *player) sample(k int64) (*recorded, td.Sample) {
	s := &p.samples[k%int64(len(p.samples))]
	p.spread(p.here, s.here)
	p.spread(p.next, s.next)
	return s, td.Sample{Features: p.here, Next: p.next, Reward: s.reward, Terminal: s.terminal, Weight: &s.weight}
}

func (p *player) spread(dense []float64, v *model.Vector) {
	clear(dense)
	for k, value := range v.Value {
		if i := p.place.of(v.Position(k)); i >= 0 {
			dense[i] = value
		}
	}
}
