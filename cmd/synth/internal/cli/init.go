package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
	"github.com/spf13/cobra"

	"github.com/synth/synth/cmd/synth/internal/chat"
	"github.com/synth/synth/cmd/synth/internal/prompt"
	"github.com/synth/synth/cmd/synth/internal/scaffold"
	"github.com/synth/synth/cmd/synth/internal/wizard"
	"github.com/synth/synth/internal/command/console"
)

// An opener is somewhere that init can go on to with a new project.
type opener struct {
	prompt.Choice
	open func(ctx context.Context, dir string) error
}

// openers lists them, the default first.
func (in *invocation) openers() []opener {
	return []opener{
		{prompt.Choice{Value: "dev", About: "chat with it here"}, func(ctx context.Context, dir string) error {
			return in.dev(ctx, targetRef{path: dir}, chat.Config{})
		}},
		{prompt.Choice{Value: "ui", About: "the dashboard, in a browser"}, func(ctx context.Context, dir string) error {
			flags := uiFlags{}
			flags.Addr = uiAddress
			return in.ui(ctx, &flags, []string{dir})
		}},
		{prompt.Choice{Value: "none", About: "back to the shell"}, func(context.Context, string) error { return nil }},
	}
}

func (in *invocation) initCommand() *cobra.Command {
	var p scaffold.Project
	var yes, force bool
	var open string
	var places []prompt.Choice
	for _, o := range in.openers() {
		places = append(places, o.Choice)
	}
	cmd := &cobra.Command{
		Use: "init [FOLDER]", Short: "Make a project, by answering questions or with flags", Args: cobra.MaximumNArgs(1),
		Example: "  synth init\n  synth init -y --format go -p openai --tools read_file,grep\n  synth init trip -y --agents 'Travel Planner,Booker' --pattern review",
	}
	flags := cmd.Flags()
	flags.StringVar(&p.Name, "name", "", "the agent's `name` (default the folder's)")
	p.Bind(flags)
	finish := p.BindMany(flags)
	flags.BoolVarP(&yes, "yes", "y", false, "ask nothing: take the default for whatever has no flag")
	flags.BoolVar(&force, "force", false, "overwrite files that are there")
	flags.StringVar(&open, "open", "", "the `place` to go on to: "+strings.Join(prompt.Values(places), ", ")+" (default dev after the questions)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx, dir := cmd.Context(), cmp.Or(strings.Join(args, ""), ".")
		p.Name = cmp.Or(p.Name, folderName(dir))
		var ask *prompt.Asker
		if in.Interactive() && !yes {
			ask = prompt.New(ctx, in.Console)
		} else {
			open = cmp.Or(open, "none")
		}
		if open, err = scaffold.Choose("place to open", open, places); cmp.Or(err, finish()) != nil {
			return cmp.Or(err, finish())
		}
		if ask != nil {
			in.banner()
			if err := in.interview(ctx, ask, &p, flags.Changed); err != nil {
				return err
			}
		}
		if err := in.writeProject(ctx, ask, p, dir, force); err != nil {
			return err
		}
		if ask != nil && forAgentCore(p) {
			if err := in.offerToDeploy(ctx, ask, dir); err != nil {
				return err
			}
		}
		if ask != nil && !flags.Changed("open") {
			if ask.One("Open it in", &open, places...); ask.Err() != nil {
				return ask.Err()
			}
		}
		return in.openers()[slices.Index(prompt.Values(places), open)].open(ctx, dir)
	}
	return cmd
}

// folderName returns a folder's name if an agent can have it.
func folderName(dir string) string {
	dir, _ = filepath.Abs(dir)
	if _, err := scaffold.Identifier(filepath.Base(dir)); err != nil {
		return "agent"
	}
	return filepath.Base(dir)
}

// interview asks the questions until the person accepts the summary.
func (in *invocation) interview(ctx context.Context, ask *prompt.Asker, p *scaffold.Project, given func(flag string) bool) error {
	for ; ; given = func(string) bool { return false } {
		if err := wizard.Ask(ask, p, given); err != nil {
			return err
		}
		if forAgentCore(*p) {
			if err := wizard.AskAWS(ctx, in.Console, ask, p, given); err != nil {
				return err
			}
		}
		answer, choices := "yes", []prompt.Choice{{Value: "yes"}, {Value: "change", About: "go through the answers again"}, {Value: "no"}}
		rows, err := p.Summary()
		if in.Report(err) != 0 {
			answer, choices = "change", choices[1:]
		}
		fmt.Fprintln(in.Err)
		for _, row := range rows {
			fmt.Fprintln(in.Err, hanging(in.Err, console.Paint(in.Err, console.Dim, fmt.Sprintf("  %-8s", row[0])), row[1]))
		}
		fmt.Fprintln(in.Err)
		if ask.One("Create it?", &answer, choices...); answer == "no" {
			in.Say(console.Plain, "Nothing was written.")
			return console.Exit(console.ExitFailed)
		}
		if answer == "yes" || ask.Err() != nil {
			return ask.Err()
		}
	}
}

func (in *invocation) writeProject(ctx context.Context, ask *prompt.Asker, p scaffold.Project, dir string, force bool) error {
	done := in.Busy("Writing the project")
	files, err := p.Files(ctx)
	if done(); err == nil {
		err = in.writeFiles(ask, files, dir, force)
	}
	if err == nil && files["go.mod"] != nil && !p.NoTidy {
		done := in.Busy("Tidying go.mod")
		untidy := scaffold.Tidy(ctx, dir)
		done()
		if untidy != nil {
			in.Say(console.Yellow, "Warning: go.mod lists more than the project needs, until you run `go mod tidy`. It failed here: %v", untidy)
		}
	}
	if err == nil {
		in.Say(console.Dim, "Put any key in %s, as .env.template shows. To chat: synth dev %s\nWith --model test it needs no key.", filepath.Join(dir, ".env"), console.Quote(dir))
	}
	return err
}

// writeFiles overwrites nothing unless forced to, or told to by the person, if there is one to ask.
func (in *invocation) writeFiles(ask *prompt.Asker, files scaffold.Files, dir string, force bool) error {
	if minor, major := files.Clashes(dir); !force {
		if major != nil && ask != nil {
			ask.Confirm("Overwrite "+strings.Join(major, ", ")+"?", &force)
		}
		if major != nil && !force {
			return console.Usage("Nothing was written. Choose another folder, or overwrite with --force.", "%s already has %s", dir, strings.Join(major, ", "))
		}
		for _, path := range minor {
			kept, err := os.ReadFile(filepath.Join(dir, path))
			if err == nil && strings.HasSuffix(path, "ignore") && !ignoresDotEnv(kept) {
				files[path] = append(kept, "\n.env\n"...)
				in.Say(console.Plain, "Added .env to your %s, so that your keys stay here.", path)
				continue
			}
			delete(files, path)
			in.Say(console.Plain, "Kept your %s.", path)
		}
	}
	if err := files.Write(dir); err != nil {
		return err
	}
	fmt.Fprintln(in.Err, hanging(in.Err, console.Paint(in.Err, console.Green, "Wrote"), strings.Join(files.Paths(), ", ")))
	return nil
}

func ignoresDotEnv(rules []byte) bool {
	matcher := gitignore.New("")
	matcher.AddPatterns(rules, "")
	return matcher.MatchPath(".env", false)
}
