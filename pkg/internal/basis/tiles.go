package basis

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/internal/table"
)

// tiles is tile coding (Sutton and Barto, 2018, section 9.5.4). Each tiling cuts every axis into
// tiles of width 1/tiles. Along axis j it is shifted by (2j + 1)/tilings of a tile against the one
// before, which avoids artefacts along the diagonal. A tile becomes a feature when a point first
// lies on it, since in several dimensions most are never met.
type tiles struct {
	tilings, tiles int
	index          map[string]int32
	names          []string
}

func newTiles(tilings, perAxis int) (Basis, error) {
	if tilings > model.MaxDim {
		return nil, fmt.Errorf("%d tilings are past the limit of %d features", tilings, model.MaxDim)
	}
	return &tiles{tilings: tilings, tiles: perAxis, index: make(map[string]int32)}, nil
}

func (t *tiles) Names() []string { return t.names }

func (t *tiles) At(phi *model.Vector, x []float64, grow bool) bool {
	phi.Index, phi.Value = phi.Index[:0], phi.Value[:0]
	key, cell := make([]byte, 0, 32), make([]float64, len(x))
	for tiling := range t.tilings {
		t.locate(cell, x, tiling)
		key = binary.AppendUvarint(key[:0], uint64(tiling))
		for _, tile := range cell {
			key = binary.AppendUvarint(key, uint64(tile))
		}
		feature, known := t.index[string(key)]
		if !known {
			if !grow {
				return false
			}
			feature = int32(len(t.names))
			t.index[string(key)] = feature
			t.names = append(t.names, fmt.Sprintf("tiling %d, tile %s", tiling, table.Tuple(cell)))
		}
		phi.Index, phi.Value = append(phi.Index, feature), append(phi.Value, 1)
	}
	slices.Sort(phi.Index)
	return true
}

// locate sets cell to the tile on which x lies, as counted along each axis.
func (t *tiles) locate(cell, x []float64, tiling int) {
	for j, value := range x {
		// Counted in shifts, the far side of the cube belongs to the last one.
		shifts := min(int(value*float64(t.tiles*t.tilings)), t.tiles*t.tilings-1)
		cell[j] = float64((shifts + tiling*(2*j+1)%t.tilings) / t.tilings)
	}
}
