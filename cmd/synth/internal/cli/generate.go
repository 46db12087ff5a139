package cli

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth/cmd/synth/internal/docgen"
	"github.com/synth/synth/internal/command/console"
)

func (in *invocation) generateCommand() *cobra.Command {
	return &cobra.Command{
		Use: "generate [DIR]", Short: "Describe a Go package's tools, fields and entrypoints by their doc comments", Args: cobra.MaximumNArgs(1),
		Example: "  //go:generate synth generate",
		RunE:    func(_ *cobra.Command, args []string) error { return in.generate(cmp.Or(strings.Join(args, ""), ".")) },
	}
}

func (in *invocation) generate(dir string) error {
	changed, err := docgen.Generate(dir)
	if changed && err == nil {
		in.Say(console.Dim, "Wrote %s.", shortPath(filepath.Join(dir, docgen.FileName)))
	}
	return err
}

// generateBelow updates the descriptions of each package in or below dir that has asked for them.
func (in *invocation) generateBelow(dir string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return err
		case path != "." && holdsNoSource(entry.Name()):
			return fs.SkipDir
		case docgen.Wanted(filepath.Join(dir, path)):
			return in.generate(filepath.Join(dir, path))
		}
		return nil
	})
}
