package cli

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/internal/chat"
	"github.com/synth/synth/internal/console"
)

func (in *invocation) devCommand() *cobra.Command {
	var ref targetRef
	var cfg chat.Config
	cmd := &cobra.Command{
		Use: "dev [TARGET]", Short: "Chat with an agent, and reload it when you save", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			in.banner()
			if ref.path, err = in.pickTarget(cmd.Context(), args); err != nil {
				return err
			}
			return in.dev(cmd.Context(), ref, cfg)
		},
	}
	cmd.Flags().StringVar(&cfg.Agent, "agent", "", "the entrypoint's `name`, if the target has several")
	cmd.Flags().StringVar(&cfg.Thread, "thread", "", "continue the conversation with this `id`")
	ref.bind(cmd)
	return cmd
}

func (in *invocation) dev(ctx context.Context, ref targetRef, cfg chat.Config) error {
	ref, err := in.locate(ref)
	if err != nil {
		return err
	}
	if cfg.Store, err = in.openStore(ctx); err != nil {
		return err
	}
	if in.env == nil {
		in.env = dotEnv{}
	}
	// Each load has its own console and clean-ups, so that it can end while the next runs.
	within := func(c *console.Console) *invocation {
		return &invocation{Console: c, storeURL: in.storeURL, env: in.env}
	}
	cfg.Console, cfg.Resume, cfg.History = in.Console, in.resumeLine, filepath.Join(filepath.Dir(defaultStore), "history")
	cfg.Load = func(ctx context.Context, c *console.Console) (target console.Target, _ func(), err error) {
		load := within(c)
		if err = load.env.loadNearest("."); err == nil {
			_, err = load.locate(ref)
		}
		if err == nil {
			target, err = load.openTarget(ctx, ref, cfg.Store)
		}
		if err != nil {
			load.cleanUp()
		}
		return target, load.cleanUp, err
	}
	cfg.Sources = func(ctx context.Context) []string { return sourcesOf(ctx, ref.path) }
	cfg.Timeline = func(c *console.Console, res *synth.Result) error {
		return within(c).showTimeline(res, "", console.IsTerminal(in.Out))
	}
	return chat.Run(ctx, cfg)
}

// localSources lists the folders and embedded files of the packages that can be edited.
// Synth's own are left out, though a project may take them from a clone.
const localSources = `{{with .Module}}{{if or .Main (and .Replace (ne .Path "github.com/synth/synth"))}}{{.GoMod}}
{{$.Dir}}{{range $.EmbedFiles}}
{{$.Dir}}/{{.}}{{end}}{{end}}{{end}}`

// sourcesOf returns what a located target is made from.
func sourcesOf(ctx context.Context, path string) []string {
	here, _ := filepath.Abs(".env")
	sources := []string{path, here}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return append(append(sources, filepath.Join(filepath.Dir(path), ".env")), agentfile.Sources(ctx, path)...)
	}
	list := exec.CommandContext(ctx, "go", "list", "-e", "-deps", "-f", localSources, ".")
	list.Dir = path
	out, _ := list.Output() // the build reports what is wrong
	for line := range strings.Lines(string(out)) {
		sources = append(sources, filepath.Clean(strings.TrimSpace(line)))
	}
	return append(sources, filepath.Join(path, ".env"))
}
