package tools

import (
	"context"
	"go/build"
	"path/filepath"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/tools/internal/search"
)

// BenchmarkCheckedGrep gives the cost of checking each file, beside a search that checks none.
func BenchmarkCheckedGrep(b *testing.B) {
	w := workspace{dir: filepath.Join(build.Default.GOROOT, "src")}
	const pattern = "NoSuchWordAnywhere"
	b.Run("unchecked", func(b *testing.B) {
		root, _, err := w.open(".")
		check(b, err)
		defer root.Close()
		for b.Loop() {
			_, _, err := search.Grep(b.Context(), root, search.Query{Pattern: pattern, Start: ".", Limit: 1})
			check(b, err)
		}
	})
	b.Run("checked", func(b *testing.B) {
		agent := &synth.Agent{
			Permissions: must(Permissions{Root: w.dir, Deny: []string{"read_file(payroll.txt)"}}.Policy()),
			Loop: func(ctx context.Context, in synth.Value) (synth.Value, error) {
				_, err := w.grep(ctx, grepArgs{Pattern: pattern})
				return in, err
			},
		}
		for b.Loop() {
			must(agent.Run(b.Context(), "go"))
		}
	})
}
