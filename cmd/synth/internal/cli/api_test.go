package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/test/testenv"
)

func TestListedCommands(t *testing.T) {
	var lines []string
	var list func(*cobra.Command)
	list = func(cmd *cobra.Command) {
		if cmd.Hidden {
			return
		}
		lines = append(lines, cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, strings.TrimSuffix(cmd.CommandPath()+" --"+f.Name+" "+f.Value.Type()+" -"+f.Shorthand, " -"))
		})
		for _, sub := range cmd.Commands() {
			list(sub)
		}
	}
	list((&invocation{Console: console.Standard()}).root())
	testenv.HoldToListing(t, "commands", lines)
}
