package model

import (
	"errors"
	"reflect"
)

// Handle hides a System inside a public type, which embeds it under an unexported
// alias. Only this module can then put a system in or take it out.
type Handle struct {
	system *System
	owner  reflect.Type // the public type, so that a copy of it works and a wrapper is noticed
}

type holder interface{ handle() *Handle }

func (h *Handle) handle() *Handle { return h }

// Seal puts s into owner, a pointer to a type that embeds a Handle, and returns owner.
func Seal[T holder](owner T, s *System) T {
	*owner.handle() = Handle{system: s, owner: reflect.TypeOf(owner)}
	return owner
}

// Of returns the system sealed in source, or nil if there is none. A user's type
// that embeds a sealed one may have changed its updates, so it has none.
func Of(source any) *System {
	h, ok := source.(holder)
	if !ok || reflect.ValueOf(source).Kind() != reflect.Pointer || reflect.ValueOf(source).IsNil() {
		return nil
	}
	if h.handle() == nil || h.handle().owner != reflect.TypeOf(source) {
		return nil
	}
	return h.handle().system
}

// Open is Of for an *lsa.System, which has no system only by a caller's mistake.
func Open(sys any) (*System, error) {
	if s := Of(sys); s != nil {
		return s, nil
	}
	return nil, errors.New("the system is nil, or was not made by a constructor")
}

// Embeds tells whether source is a user's type that embeds a sealed one.
func Embeds(source any) bool {
	_, ok := source.(holder)
	return ok && Of(source) == nil
}
