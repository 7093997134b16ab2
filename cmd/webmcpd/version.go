package main

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"runtime/debug"
	"strings"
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

// build differs between any two engines.
func build() string {
	executable, _ := os.Executable() // buildOf copes without it
	return buildOf(version(), executable)
}

// buildOf prefers the version, which replicas on different processors share, if that names one state of the source.
func buildOf(version, executable string) string {
	if !strings.Contains(version, "devel") && !strings.HasSuffix(version, "dirty") {
		return version
	}
	hash := sha256.New()
	file, err := os.Open(executable)
	if err == nil {
		defer file.Close()
		_, err = io.Copy(hash, file)
	}
	if err != nil {
		return rand.Text() // caches then start afresh with each process
	}
	return hex.EncodeToString(hash.Sum(nil))
}
