//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

var avx2 = loops{
	name: "AVX2", random: randomAVX2, walk: walkBMI2, tabular: tabularAVX2, dense: denseAVX2,
	small:  []apply[Dense]{small1AVX2, small2AVX2, small3AVX2, small4AVX2},
	td:     []apply[TD]{td0AVX2, td1AVX2, td2AVX2, td3AVX2, td4AVX2},
	traced: []apply[TD]{traced0AVX2, traced1AVX2, traced2AVX2, traced3AVX2, traced4AVX2},

	method:     []passes{{measure0AVX2, advance0AVX2, move0AVX2}, {measure1AVX2, advance1AVX2, move1AVX2}},
	accumulate: accumulateAVX2, project: projectAVX2,
}

// Scalars and vectors of up to four floats gain nothing from AVX-512.
var avx512 = loops{
	name: "AVX-512", random: randomAVX512, walk: avx2.walk, tabular: avx2.tabular, dense: denseAVX512,
	small:  avx2.small,
	td:     []apply[TD]{td0AVX512, td1AVX512, td2AVX512, td3AVX512, td4AVX512},
	traced: []apply[TD]{traced0AVX512, traced1AVX512, traced2AVX512, traced3AVX512, traced4AVX512},

	method:     []passes{{measure0AVX512, advance0AVX512, move0AVX512}, {measure1AVX512, advance1AVX512, move1AVX512}},
	accumulate: accumulateAVX512, project: projectAVX512,
}

// supported returns the loops that this processor runs, fastest first.
func supported() []loops {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasBMI2:
		return []loops{portable}
	case !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ:
		return []loops{avx2, portable}
	}
	return []loops{avx512, avx2, portable}
}
