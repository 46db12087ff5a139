package cli

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/cmd/synth/internal/scaffold"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/command/program"
)

func (in *invocation) createCommand() *cobra.Command {
	return group("create", "Make an agent, team, tool, MCP server, dashboard or runtime",
		in.starter("agent", "Make a project with one agent", scaffold.Project{}),
		in.starter("team", "Make a project with several agents", scaffold.Project{Pattern: "team"}),
		in.starter("mcp", "Make an MCP server in Go", scaffold.Project{Main: "-mcp"}),
		in.starter("ui", "Make a Go program that serves its agents with the dashboard", scaffold.Project{Main: "-ui"}),
		in.starter(scaffold.AgentCore, "Make a project for Amazon Bedrock AgentCore", scaffold.Project{Deploy: scaffold.AgentCore}),
		in.createToolCommand(),
	)
}

// starter returns the command that writes p, as its flags change it, to a folder of its own.
func (in *invocation) starter(kind, short string, p scaffold.Project) *cobra.Command {
	var force bool
	cmd := &cobra.Command{Use: kind + " NAME", Short: short, Args: cobra.ExactArgs(1)}
	p.Format = "go"
	p.Bind(cmd.Flags())
	finish := func() error { return nil }
	if p.Pattern != "" {
		finish = p.BindMany(cmd.Flags(), scaffold.UsualAgents...)
	}
	cmd.Flags().BoolVar(&force, "force", false, "overwrite files that are there")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := filepath.Clean(args[0])
		p.Name = filepath.Base(dir)
		id, err := scaffold.Identifier(p.Name)
		if err = cmp.Or(err, finish()); err != nil {
			return err
		}
		if strings.Contains(p.Name, " ") {
			dir = filepath.Join(filepath.Dir(dir), id)
		}
		if p.Main != "" && !strings.EqualFold(p.Format, "go") {
			return console.Usage("Leave out --format.", "this kind of project is a Go program")
		}
		if kind == scaffold.AgentCore && p.Provider+p.Model == "" {
			p.Provider = "bedrock"
		}
		if kind == "mcp" && p.NewTools == nil {
			p.NewTools = []string{"look_up"}
		}
		return in.writeProject(cmd.Context(), nil, p, dir, force)
	}
	return cmd
}

func (in *invocation) createToolCommand() *cobra.Command {
	var format string
	var force bool
	cmd := &cobra.Command{
		Use: "tool NAME", Short: "Begin a tool of your own in this folder", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			holder := "agent.go"
			if found := agentfile.Find("."); len(found) > 0 && !program.Is(".") {
				format, holder = cmp.Or(format, "yaml"), found[0]
			}
			format, formatErr := scaffold.Choose("format", cmp.Or(format, "go"), scaffold.Formats)
			id, err := scaffold.Identifier(args[0])
			if err = cmp.Or(err, formatErr); err != nil {
				return err
			}
			files, err := scaffold.Tool(id, format == "go")
			if err == nil {
				err = in.writeFiles(nil, files, ".", force)
			}
			if format == "yaml" && holder == "agent.go" {
				holder = "agent.yaml"
			}
			if err == nil {
				in.Say(console.Dim, "To give it to an agent: synth edit agent %s --add-tool %s", console.Quote(holder), id)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&format, "format", "", "the `kind` of tool: go, or yaml for an agent file's script (default the folder's)")
	cmd.Flags().BoolVar(&force, "force", false, "overwrite a file that is there")
	cmd.Flags().StringP("provider", "p", "", "ignored: a tool works with every provider")
	return cmd
}
