package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/view/runfile"
	"github.com/synth/synth/journal"
)

func (in *invocation) exportCommand() *cobra.Command {
	var to outputFile
	var runner string
	var asTest bool
	cmd := &cobra.Command{
		Use: "export RUN_ID", Short: "Write a run's journal as JSON, or as a Go test", Args: cobra.ExactArgs(1),
		RunE: in.withStore(func(ctx context.Context, db journal.Store, args []string) error {
			res, err := synth.Load(ctx, db, args[0])
			if err != nil {
				return err
			}
			file, err := runfile.Of(ctx, db, res)
			if err != nil && asTest {
				return err
			} else if err != nil {
				in.Say(console.Yellow, "Warning: the run can be imported, but not resumed or replayed: %v", err)
			}
			data, err := runfile.Encode(file)
			if err != nil {
				return err
			}
			if asTest {
				return in.writeTest(res, data, cmp.Or(to.path, "."), runner)
			}
			return in.output(to, res.RunID, data)
		}),
	}
	to.bind(cmd, "the `file` to write, or with --test the folder")
	cmd.Flags().BoolVar(&asTest, "test", false, "write a replay file, and a Go test that replays it offline")
	cmd.Flags().StringVar(&runner, "runner", "newAgent()", "for a Go target, the Go `expression` that gives the test its runner")
	return cmd
}

const testSource = `package {{.Package}}

import (
	"testing"

	{{if .File}}"github.com/synth/synth/agentfile"
	"github.com/synth/synth/flow"
	{{end}}"github.com/synth/synth/synthtest"
)

// This replays a recorded run offline. It fails if the instructions, the tools or
// anything else that the model was sent has changed.
func TestReplay_{{.Name}}(t *testing.T) {
{{- if .File}}
	file, err := agentfile.Load(t.Context(), {{printf "%q" .File}}, agentfile.Options{ {{- with .Model}}Model: {{printf "%q" .}}{{end -}} })
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	runner := file.Runner
	for _, entrypoint := range flow.Entrypoints(runner) {
		if entrypoint.Describe().Name == {{printf "%q" .Run.Name}} {
			runner = entrypoint
		}
	}
{{- else}}
	runner := {{.Runner}}
{{- end}}

	res, err := synthtest.Recording{Path: "testdata/{{.Name}}.json"}.Run(t, runner)
	if res == nil {
		t.Fatal(err)
	}
	if res.Status != {{printf "%q" .Run.Status}} {
		t.Errorf("the run is %s: %v", res.Status, err)
	}
	if want := {{printf "%q" .Run.Text}}; res.Text != want {
		t.Errorf("got %q, want %q", res.Text, want)
	}
}
`

func (in *invocation) writeTest(res *synth.Result, recording []byte, dir, runner string) error {
	if !slices.Contains([]journal.Status{journal.Done, journal.Failed, journal.Paused, journal.Waiting}, res.Status) {
		return console.Usage("Resume it first.", "run %q is %s, so a replay would have no outcome to check", res.RunID, res.Status)
	}
	test := struct {
		Package, Name, File, Model, Runner string
		Run                                *synth.Result
	}{Package: packageIn(dir), Name: fileName(res.RunID), Model: res.Origin.Overrides["model"], Runner: runner, Run: res}
	absolute, err := filepath.Abs(dir)
	if info, statErr := os.Stat(res.Origin.Target); err == nil && statErr == nil && !info.IsDir() && filepath.Ext(info.Name()) != ".go" {
		test.File, err = filepath.Rel(absolute, res.Origin.Target)
		test.File = filepath.ToSlash(test.File)
	}
	var source bytes.Buffer
	if err = cmp.Or(err, template.Must(template.New("").Parse(testSource)).Execute(&source, test)); err != nil {
		return err
	}
	code, err := format.Source(source.Bytes())
	if err != nil {
		return console.Usage("Give one such as newAgent().", "--runner is not a Go expression: %v", err)
	}
	// The last word keeps an id that ends in "windows" or "arm" from being a build constraint.
	paths := []string{filepath.Join(dir, "testdata", test.Name+".json"), filepath.Join(dir, fmt.Sprintf("run_%s_replay_test.go", test.Name))}
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return console.Usage("Remove it, or choose another folder with -o.", "%s already exists", path)
		}
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(paths[0]), 0o755), os.WriteFile(paths[0], recording, 0o644), os.WriteFile(paths[1], code, 0o644)); err != nil {
		return err
	}
	in.Say(console.Dim, "The replay file holds the run's prompts and results: read it before you commit it.")
	return in.Print(paths[0] + "\n" + paths[1])
}

func packageIn(dir string) string {
	sources, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, path := range sources {
		if file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly); err == nil {
			return strings.TrimSuffix(file.Name.Name, "_test")
		}
	}
	return "main"
}

func (in *invocation) datasetCommand() *cobra.Command {
	var s eval.Selection
	var statuses []string
	cmd := &cobra.Command{
		Use: "dataset FILE", Short: "Make an eval's dataset of stored runs, expecting what they answered", Args: cobra.ExactArgs(1),
		RunE: in.withStore(func(ctx context.Context, db journal.Store, args []string) (err error) {
			if s.Status, err = parseStatuses(statuses); err != nil {
				return err
			}
			if _, err := os.Stat(args[0]); err == nil {
				return console.Usage("Remove it, or choose another name.", "%s already exists", args[0])
			}
			cases, err := eval.FromRuns(ctx, db, s)
			if err == nil && len(cases) == 0 {
				err = fault.New(synth.ErrNotFound, "", "`synth runs list` shows the runs.", "no run matches")
			}
			if err == nil {
				err = eval.Save(args[0], cases)
			}
			if err == nil {
				in.Say(console.Plain, "Cases written: %d", len(cases))
			}
			if err == nil && slices.ContainsFunc(cases, func(c eval.Case) bool { return c.Meta["synth_answered"] != "" }) {
				in.Say(console.Yellow, "Some runs had a person's answers, which are noted as synth_answered. Rename that to person_answers to have the eval give them. A call that they approve really runs.")
			}
			return err
		}),
	}
	cmd.Flags().StringSliceVar(&statuses, "status", []string{"done"}, "only runs with these `statuses`")
	cmd.Flags().StringVar(&s.Name, "agent", "", "only runs of the entrypoint with this `name`")
	cmd.Flags().StringToStringVar(&s.Labels, "label", nil, "only runs labelled `key=value`")
	cmd.Flags().StringVar(&s.Tool, "tool", "", "only runs that called the tool with this `name`")
	cmd.Flags().DurationVar(&s.MinLatency, "min-latency", 0, "only runs that took at least this long")
	cmd.Flags().IntVar(&s.MinTokens, "min-tokens", 0, "only runs that used at least this many tokens")
	cmd.Flags().IntVarP(&s.Limit, "limit", "n", 0, "the most cases to write")
	return cmd
}
