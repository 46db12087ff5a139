package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/cmd/synth/internal/release"
	"github.com/synth/synth/provider"
)

// version is that of the release, or else the module's, which for a clone names its commit.
func version() string {
	if release.Version != "" {
		return release.Version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return "devel"
}

func versionLine() string {
	return fmt.Sprintf("synth %s (%s, %s/%s)", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func (in *invocation) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return in.Print(versionLine()) },
	}
}

func (in *invocation) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of agent files, for editors", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return in.Print(string(agentfile.Schema())) },
	}
}

func (in *invocation) infoCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "info", Short: "Show the agents, model, store and settings in use here", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			info := struct {
				Version  string   `json:"version"`
				Folder   string   `json:"folder"`
				Targets  []string `json:"targets"`
				Auto     string   `json:"auto"`
				Store    string   `json:"store"`
				EnvFiles []string `json:"env_files"`
			}{Version: version(), Targets: append([]string{}, findTargets()...), Store: redacted(in.storeAddress()), EnvFiles: []string{}}
			info.Folder, _ = os.Getwd()
			info.EnvFiles = append(info.EnvFiles, slices.Compact(slices.Sorted(maps.Values(in.env)))...)
			if route, err := (provider.Config{}).Route(); err == nil {
				info.Auto = route.Provider + ", because " + route.Reason
			}
			if asJSON {
				return in.PrintJSON(info)
			}
			for _, row := range [][2]string{
				{"Version", versionLine()}, {"Folder", info.Folder},
				{"Targets", cmp.Or(strings.Join(info.Targets, ", "), "none; `synth init` makes one")},
				{"Model auto", cmp.Or(info.Auto, "no provider is configured; see `synth doctor`")},
				{"Store", info.Store}, {"Variables", cmp.Or(strings.Join(info.EnvFiles, ", "), "none from a .env file")},
			} {
				fmt.Fprintln(in.Out, hanging(in.Out, fmt.Sprintf("%-11s", row[0]), row[1]))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print it as JSON")
	return cmd
}
