// Package checkout finds the project's files from any test's working directory.
package checkout

import (
	"os"
	"path/filepath"
)

// Path returns the absolute path of a file that is named from the project's root, with slashes.
func Path(name string) string {
	dir, _ := os.Getwd() // without it the path is relative, and opening it says so
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}
