// Package usage shapes the help of `synth` and of programs that call app.Main.
package usage

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Tidy has the help of a command, and of those below it, list a switch as --json, and not as --json[=true|false].
func Tidy(root *cobra.Command) {
	cobra.AddTemplateFunc("flagLines", flagLines)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", " | flagLines"))
}

// aSwitch is a boolean flag's value, without the method by which pflag knows one.
type aSwitch struct{ pflag.Value }

func flagLines(flags *pflag.FlagSet) string {
	shown := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.VisitAll(func(flag *pflag.Flag) {
		copied := *flag
		if flag.Value.Type() == "bool" {
			copied.Value = aSwitch{flag.Value}
		}
		shown.AddFlag(&copied)
	})
	return shown.FlagUsages()
}
