// Package dashboard serves the page whose source is in web/. `make web` builds it into dist.
package dashboard

import (
	"cmp"
	"embed"
	"net/http"
)

//go:embed dist
var files embed.FS

// policy lets the page talk to its own server, and to nothing else.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Serve answers with the file that the path's {file} names, or else with the page.
func Serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, files, "dist/"+cmp.Or(r.PathValue("file"), "index.html"))
}
