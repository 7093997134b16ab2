package main

import (
	"cmp"
	"runtime/debug"
)

// release is set by the linker for archives and images, which may be built outside a checkout.
var release string

// version is the release, or else what Go recorded of the checkout.
func version() string {
	var recorded string
	if build, ok := debug.ReadBuildInfo(); ok {
		recorded = build.Main.Version
	}
	return cmp.Or(release, recorded, "(devel)")
}
