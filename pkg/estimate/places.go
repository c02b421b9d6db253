package estimate

import "slices"

// places gives each of an estimator's features its entry of θ, where only some are estimated.
type places []int

// placesOf takes the features that are estimated, in the order of θ.
func placesOf(features []int) places {
	p := slices.Repeat([]int{-1}, slices.Max(features)+1)
	for i, feature := range features {
		p[feature] = i
	}
	return p
}

// of returns a feature's entry, or −1 if it has none.
func (p places) of(feature int) int {
	if feature >= len(p) {
		return -1
	}
	return p[feature]
}
