//go:build !amd64 || purego

package packed

import "github.com/lsalab/lsalab/pkg/internal/sparse"

func unpackFours(sparse.Panel, []float64, int) int { return 0 }

func setSumFours([]float64, sparse.Panel, int, float64) int { return 0 }
