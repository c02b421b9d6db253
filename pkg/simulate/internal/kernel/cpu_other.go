//go:build !amd64 || purego

package kernel

// supported returns the loops of a build without assembly.
func supported() []loops { return []loops{portable} }
