package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth/cmd/synth/internal/agentedit"
	"github.com/synth/synth/cmd/synth/internal/prompt"
	"github.com/synth/synth/cmd/synth/internal/scaffold"
	"github.com/synth/synth/cmd/synth/internal/wizard"
	"github.com/synth/synth/internal/command/console"
)

type editFlags struct {
	add, remove agentedit.Settings
	agent       string
	yes, dryRun bool
}

func (in *invocation) editCommand() *cobra.Command {
	var e editFlags
	cmd := &cobra.Command{
		Use: "agent FILE", Short: "Change an agent in an agent file or a Go file", Args: cobra.ExactArgs(1),
		Example: "  synth edit agent agent.yaml\n  synth edit agent agent.go --model gpt-5.4-mini --add-tool grep -y",
		RunE:    func(cmd *cobra.Command, args []string) error { return in.edit(cmd, args[0], e) },
	}
	flags := cmd.Flags()
	flags.StringVar(&e.add.Instructions, "instructions", "", "the new system prompt, as `text`")
	flags.StringVar(&e.add.Model, "model", "", "the new model's `name`")
	flags.StringSliceVar(&e.add.Tools, "add-tool", nil, "add the tool of this `name`: built in, or from create tool")
	flags.StringSliceVar(&e.remove.Tools, "remove-tool", nil, "remove the tool of this `name`")
	flags.StringArrayVar(&e.add.MCP, "add-mcp", nil, "add an MCP `server`: a known name, NAME=COMMAND or NAME=URL")
	flags.StringSliceVar(&e.remove.MCP, "remove-mcp", nil, "remove the MCP server of this `name`")
	flags.StringVar(&e.agent, "agent", "", "the agent's `name`, if a Go file has several")
	flags.BoolVarP(&e.yes, "yes", "y", false, "write without asking")
	flags.BoolVar(&e.dryRun, "dry-run", false, "show the diff, and write nothing")
	return group("edit", "Change an agent's instructions, model, tools and MCP servers", cmd)
}

func (in *invocation) edit(cmd *cobra.Command, path string, e editFlags) error {
	file, err := agentedit.Open(path, e.agent)
	if err != nil {
		return err
	}
	ask, want := prompt.New(cmd.Context(), in.Console), file.Settings()
	switch {
	case slices.ContainsFunc([]string{"instructions", "model", "add-tool", "remove-tool", "add-mcp", "remove-mcp"}, cmd.Flags().Changed):
		err = e.apply(&want, cmd.Flags().Changed("instructions"))
	case in.Interactive():
		ask.Text("Instructions", &want.Instructions)
		ask.Line("Model", "", &want.Model, nil)
		ask.Many("Tools", &want.Tools, scaffold.BuiltInTools()...)
		wizard.Servers(ask, "MCP servers", &want.MCP)
		err = ask.Err()
	default:
		err = console.Usage("Pass --instructions, --model, --add-tool or --add-mcp, or run it in a terminal.", "no change is given")
	}
	if err == nil {
		err = file.Change(want)
	}
	if err != nil {
		return err
	}
	diff, err := file.Diff()
	if err != nil {
		return err
	}
	if diff == "" {
		in.Say(console.Plain, "%s is already so.", path)
		return nil
	}
	fmt.Fprintln(in.Out, console.PainterFor(in.Out).Diff(diff))
	write := !e.dryRun
	if write && in.Interactive() && !e.yes {
		ask.Confirm("Write it?", &write)
	}
	if !write {
		in.Say(console.Plain, "Nothing was written.")
		return ask.Err()
	}
	if err := file.Save(cmd.Context()); err != nil {
		return err
	}
	in.Say(console.Green, "Wrote %s.", path)
	if filepath.Ext(path) != ".go" {
		return nil
	}
	if err := scaffold.AddRequirements(cmd.Context(), filepath.Dir(path)); err != nil {
		in.Say(console.Yellow, "Warning: run `go mod tidy` before you build it. It failed here: %v", err)
	}
	return nil
}

func (e editFlags) apply(s *agentedit.Settings, setInstructions bool) error {
	s.Model = cmp.Or(e.add.Model, s.Model)
	if setInstructions {
		s.Instructions = e.add.Instructions
	}
	change := func(what string, list *[]string, remove, add []string) error {
		for _, name := range remove {
			i := agentedit.Find(*list, name)
			if i < 0 {
				return console.Usage("It has: "+cmp.Or(strings.Join(*list, ", "), "none")+".", "the agent has no %s %q", what, name)
			}
			*list = slices.Delete(*list, i, i+1)
		}
		*list = append(*list, add...)
		return nil
	}
	return cmp.Or(change("tool", &s.Tools, e.remove.Tools, e.add.Tools), change("MCP server", &s.MCP, e.remove.MCP, e.add.MCP))
}
