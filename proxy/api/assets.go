package api

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"webmcpd/shim"
)

const bootFile = "boot.js"

// assets are the page scripts. Their URLs hold a hash of everything that shapes
// them or a manifest, so browsers may keep them for ever.
type assets struct {
	version string
	files   map[string][]byte
}

func newAssets(build string, bootConfig []byte, extra map[string][]byte) (*assets, error) {
	modules, err := shim.Modules()
	if err != nil {
		return nil, err
	}
	files := maps.Clone(modules)
	maps.Copy(files, extra)
	files[bootFile], err = shim.Boot(bootConfig)
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, build)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		hash.Write(files[name])
	}
	return &assets{version: hex.EncodeToString(hash.Sum(nil)[:5]), files: files}, nil
}

func (a *assets) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	file, ok := a.files[r.PathValue("file")]
	if !ok {
		// During an upgrade another replica may have it, so no cache may remember that this one did not.
		w.Header().Set("Cache-Control", "no-store")
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	// A cached page may name another version. It gets this one, but must not keep it under that name.
	if r.PathValue("version") == a.version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	} else {
		w.Header().Set("Cache-Control", "no-cache")
	}
	_, _ = w.Write(file)
}
