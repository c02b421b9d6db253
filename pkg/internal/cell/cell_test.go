package cell

import "testing"

var (
	declared = InDeclaration()
	deferred = InDeclaration
)

func TestOnlyADeclarationCounts(t *testing.T) {
	if !declared || deferred() {
		t.Errorf("got %v in a declaration, and %v in a function that one made", declared, deferred())
	}
}
