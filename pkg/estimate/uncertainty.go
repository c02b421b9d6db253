package estimate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lsalab/lsalab/pkg/internal/model"
)

// upperTail is the quantile at which a 95% interval ends.
const upperTail = 0.975

// uncertainty is that of one number.
type uncertainty struct {
	stderr  float64
	radius  float64 // of its 95% interval
	freedom float64 // the degrees of freedom of the standard error
	window  float64 // how many neighbouring batches count as correlated, itself included
}

// uncertaintyOf takes each batch's share in a number's error, which is a stationary series that has
// been centred. The method is batch means. It adds up the autocovariances until one is within its
// own noise of 0, so that batches shorter than the chain's memory do not pass for independent.
func uncertaintyOf(series []float64) uncertainty {
	n, norm := float64(len(series)), floats.Norm(series, 2)
	if norm == 0 {
		return uncertainty{freedom: n - 1, window: 1}
	}
	x, fourth := make([]float64, len(series)), 0.0
	for j, v := range series {
		x[j] = v / norm
		fourth += x[j] * x[j] * x[j] * x[j]
	}
	inflation, window := 1.0, 1.0
	for lag := 1; lag <= len(x)/4; lag++ {
		correlation := floats.Dot(x[lag:], x[:len(x)-lag])
		if correlation < 1/math.Sqrt(n) {
			break
		}
		inflation, window = inflation+2*correlation, window+2
	}
	// Centring takes about window/n of the variance away. Where a few batches carry
	// the sum, as with a rare state, 3/fourth counts those that do (Satterthwaite).
	u := uncertainty{stderr: norm * math.Sqrt(inflation*n/(n-window)), freedom: max(1, min(n/window, 3/fourth)-1), window: window}
	u.radius = u.stderr * distuv.StudentsT{Sigma: 1, Nu: u.freedom}.Quantile(upperTail)
	return u
}

// widened returns the uncertainty of a number at a distance D from one whose standard error is s.
// Its root-mean-square error is
//
//	√(s² + D²),
//
// and 1.96 times that covers the truth with probability 95% or more for every D.
func (u uncertainty) widened(distance float64) uncertainty {
	u.stderr, u.radius = math.Hypot(u.stderr, distance), math.Hypot(u.radius, distuv.UnitNormal.Quantile(upperTail)*distance)
	return u
}

// uncertaintyAlong returns that of φᵀθ. The estimate must have intervals.
func (e *Estimate) uncertaintyAlong(phi model.Vector) uncertainty {
	_, batches := e.shares.Dims()
	series := make([]float64, batches)
	for k, value := range phi.Value {
		floats.AddScaled(series, value, e.shares.RawRowView(phi.Position(k)))
	}
	if e.offset == nil {
		return uncertaintyOf(series)
	}
	return uncertaintyOf(series).widened(phi.Dot(e.offset))
}

// Covariance returns that of θ's error, or nil if the estimate has no intervals. The row and column
// of an entry without an interval are NaN.
//
// The method is overlapping batch means, with one window for all entries, which keeps the matrix
// positive semidefinite. Standard errors and predictions each choose their own window, and so agree
// with it only to within their noise.
func (e *Estimate) Covariance() *mat.SymDense {
	if e == nil || e.shares == nil {
		return nil
	}
	d, n := e.shares.Dims()
	windows := make([]float64, d)
	for i := range d {
		windows[i] = uncertaintyOf(e.shares.RawRowView(i)).window
	}
	slices.Sort(windows)
	window := int(windows[d/2])
	// Column k sums the window that ends at batch k. The last column is the offset.
	sums, scale := mat.NewDense(d, n+window, nil), math.Sqrt(float64(n)/float64(window*(n-window)))
	for i := range d {
		row := sums.RawRowView(i)
		for lag := range window {
			floats.AddScaled(row[lag:lag+n], scale, e.shares.RawRowView(i))
		}
		if e.offset != nil {
			row[len(row)-1] = e.offset[i]
		}
		if math.IsNaN(e.StdErr[i]) {
			row[0] = math.NaN()
		}
	}
	var covariance mat.SymDense
	covariance.SymOuterK(1, sums)
	return &covariance
}
