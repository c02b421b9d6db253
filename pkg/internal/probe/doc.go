// Package probe studies an update rule that it can only call. A [Survey] tells whether the
// rule is linear, and a [Linearizer] then finds its A and b, as a few rank-one terms.
//
// Both lean on one fact: multiplying by a power of two is exact. An input scaled by 2²⁰⁰
// drowns what does not grow with it, so the part that does comes out with all its digits.
package probe

// huge is that scale. Its square leaves room for entries of A up to 1e187.
const huge = 0x1p200

// Rule makes the update of one sample, in place, on the iterate y and on the traces.
type Rule func(y, trace []float64, step float64)
