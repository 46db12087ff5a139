package trace

import (
	_ "embed"
	"io"
	"math"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/view/htmlreport"
)

//go:embed timeline.html
var timeline string

type row struct {
	*synth.Span
	Depth   int
	Took    time.Duration
	In, Out string
	// The bar's place, in percent.
	Left, Width float64
}

// WriteHTML writes a run's timeline as one page that runs no script and fetches nothing.
func WriteHTML(w io.Writer, res *synth.Result) error {
	var rows []row
	share := func(d time.Duration) float64 {
		return math.Round(1e4*min(1, max(0, d.Seconds()/max(res.Latency, 1).Seconds()))) / 100
	}
	for depth, step := range walk(res.Steps) {
		r := row{Span: step, Depth: depth, Took: took(step), Left: share(step.Start.Sub(res.Started))}
		if step.End.IsZero() {
			r.Took = max(0, res.Started.Add(res.Latency).Sub(step.Start))
		}
		r.In, r.Out = readable(step)
		if !step.Inherited {
			r.Width = share(r.Took)
		}
		rows = append(rows, r)
	}
	return htmlreport.Write(w, timeline, struct {
		Totals
		Run     *synth.Result
		Rows    []row
		Lineage *Lineage
	}{Sum(res), res, rows, LineageOf(res)})
}
