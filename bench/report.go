package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
)

// spread returns the least, the median and the greatest of one of an entry's figures.
func (e *entry) spread(of func(sample) float64) (low, median, high float64) {
	values := make([]float64, len(e.samples))
	for i, s := range e.samples {
		values[i] = of(s)
	}
	slices.Sort(values)
	n := len(values)
	return values[0], (values[(n-1)/2] + values[n/2]) / 2, values[n-1]
}

func figure(s sample) float64 { return s.figure }
func allocs(s sample) float64 { return s.allocs }

func number(x float64) string {
	if x == 0 {
		return ""
	}
	return strconv.FormatFloat(x, 'f', max(0, 2-int(math.Floor(math.Log10(max(x, 0.1))))), 64)
}

// writeTable writes a workload's results as Markdown.
func writeTable(out io.Writer, w workload, entries []*entry) {
	best, loop := math.Inf(1), math.Inf(1)
	for _, e := range entries {
		_, median, _ := e.spread(figure)
		if e.peer {
			best = min(best, median)
		} else if e.program == "handwritten" && e.arg == "" {
			loop = median
		}
	}
	fmt.Fprintf(out, "\n| %s | median | range | allocations | against the best peer | against the loop |\n|---|--:|--:|--:|--:|--:|\n", w.title)
	for _, e := range entries {
		low, median, high := e.spread(figure)
		_, allocated, _ := e.spread(allocs)
		fmt.Fprintf(out, "| %s | %s | %s–%s | %s | %s | %s |\n",
			e.name, number(median), number(low), number(high), number(allocated), number(median/best), number(median/loop))
	}
}
