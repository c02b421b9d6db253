package sweep

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
)

// Folders store sketches, so these numbers and the recipe must not change.
const (
	// maxSums trades a sketch's size against how small a change it can see in a long list.
	maxSums = 64
	// keptBits of a float64's 52 are kept, so that one unit is 4e-13 to 9e-13 of a number:
	// thousands of times what two processors differ by, and far below any edit.
	keptBits = 40
	// slack is how many units each number may differ by: one, and one more for rounding.
	slack = 2
	// A weight is at least leastWeight and below twice that. There are enough of them that
	// two changes seldom cancel.
	leastWeight = 1 << 10

	sumBytes = 8
)

// sketch summarises a list of numbers so that it can be compared with a tolerance, which
// a hash cannot: however the numbers are rounded first, two neighbours can round apart.
//
// Each number is turned into whole units, given a pseudorandom weight and added to one
// of the sums in turn. The sums are integers modulo 2⁶⁴, and so have no rounding of their
// own. Lists that agree to within a unit always match. A change of one number among n
// always shows if it is over about 4⌈n/maxSums⌉ units.
type sketch struct {
	Count int    `json:"count"`
	Sums  []byte `json:"sums"` // little-endian
}

// add appends numbers whose own size sets their unit.
func (s *sketch) add(values ...float64) {
	for _, x := range values {
		if x == 0 {
			x = 0 // and not −0
		}
		// Read as an integer, the bits of a float64 count the floats between it and 0.
		s.addUnits(math.Float64bits(x) >> (52 - keptBits))
	}
}

// addShare appends a number from −1 to 1, in the unit that 1 has.
func (s *sketch) addShare(x float64) { s.addUnits(uint64(int64(math.Ldexp(x, keptBits)))) }

func (s *sketch) addUnits(units uint64) {
	if s.Count < maxSums {
		s.Sums = append(s.Sums, make([]byte, sumBytes)...)
	}
	weight := leastWeight + rand.NewPCG(uint64(s.Count), 0).Uint64()%leastWeight
	sum := s.Sums[s.Count%maxSums*sumBytes:]
	binary.LittleEndian.PutUint64(sum, binary.LittleEndian.Uint64(sum)+weight*units)
	s.Count++
}

// matches tells whether two lists can be the same but for their last digits.
func (s sketch) matches(other sketch) bool {
	if s.Count != other.Count || len(s.Sums) != len(other.Sums) {
		return false
	}
	inEachSum := int64(s.Count+maxSums-1) / maxSums
	tolerance := inEachSum * 2 * leastWeight * slack
	for i := 0; i < len(s.Sums); i += sumBytes {
		gap := int64(binary.LittleEndian.Uint64(s.Sums[i:]) - binary.LittleEndian.Uint64(other.Sums[i:]))
		if gap < -tolerance || gap > tolerance {
			return false
		}
	}
	return true
}
