// Package htmlreport is the frame of the HTML reports: one file each, with no script and no request.
package htmlreport

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/view/display"
)

//go:embed page.html
var frame string

const maxText = 20_000

// Write fills the frame with a template that defines "title" and "body". The template may
// also call the given functions.
func Write(w io.Writer, content string, data any, funcs ...template.FuncMap) error {
	t := template.New("page").Funcs(template.FuncMap{
		"took": display.Took, "dollars": display.Dollars, "finding": display.Finding, "line": clip.Line,
		"cut": func(text string) string { return clip.Middle(text, maxText, nil) },
	})
	for _, more := range funcs {
		t.Funcs(more)
	}
	if _, err := t.Parse(frame + content); err != nil {
		return err
	}
	return t.Execute(w, data)
}
