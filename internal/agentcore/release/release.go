// Package release takes a project to AgentCore Runtime, in stages that each pass or fail with a cure.
package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host/bundle"
)

// Arch is the only architecture that AgentCore Runtime runs.
const Arch = "arm64"

// Options say what to deploy, and how far to go.
type Options struct {
	*console.Console
	// Dir holds the project, and InGo says that it is a Go program.
	Dir  string
	InGo bool
	// Pack makes the bundle, with any Go program compiled for Arch.
	Pack func(context.Context) (*bundle.Manifest, []byte, error)
	// Source finds the folder of Synth's own source.
	Source func(context.Context) (string, error)
	// DotEnv names the variables that come from a .env file.
	DotEnv []string

	// Name and Base replace those in the settings, and Binary is synth for Linux on Arch.
	Name, Base, Binary, Arch string
	// Output is a file for the image, which then goes nowhere else.
	Output             string
	DryRun, CreateRole bool
}

// A release is a deployment under way. Each stage adds to it.
type release struct {
	Options
	settings    *settings.Settings
	evaluations *settings.Evaluations
	aws         account.Account
	caller      arn.ARN
	// program is what the image runs, or source the folder to build synth from.
	program  []byte
	source   string
	manifest *bundle.Manifest
	files    []bundle.File
	image    v1.Image
	// existing is the runtime as it was found, if there is one.
	existing *runtime
	// notes are shown under the present stage.
	notes []note
}

type note struct {
	level, text, cure string
}

// The levels of a stage or a note.
const (
	ok   = "OK"
	warn = "WARN"
	fail = "FAIL"
)

func (r *release) note(level, cure, format string, args ...any) {
	r.notes = append(r.notes, note{level, fmt.Sprintf(format, args...), cure})
}

// Run carries out the stages, and prints the plan, the image's file or how to call the runtime.
func Run(ctx context.Context, o Options) error {
	r := &release{Options: o}
	var outcome string
	for _, stage := range []struct {
		name string
		run  func(context.Context) (string, error)
		last bool
	}{
		{"credentials", r.signIn, false},
		{"dependencies", r.findProgram, false},
		{"files", r.checkFiles, false},
		{"manifest", r.pack, o.DryRun},
		{"package", r.buildImage, o.Output != ""},
		{"readiness", r.checkReadiness, false},
		{"submit", func(ctx context.Context) (detail string, err error) {
			detail, outcome, err = r.submit(ctx)
			return detail, err
		}, true},
	} {
		detail, err := stage.run(ctx)
		if err := r.show(stage.name, detail, err); err != nil {
			return err
		}
		if stage.last {
			break
		}
	}
	if o.DryRun {
		return r.PrintJSON(r.plan())
	}
	return r.Print(cmp.Or(o.Output, outcome))
}

// show prints a stage's outcome, and turns its error into the command's status.
func (r *release) show(stage, detail string, err error) error {
	styles := map[string]console.Style{ok: console.Green, warn: console.Yellow, fail: console.Red}
	line := func(indent string, n note) {
		fmt.Fprintf(r.Err, "%s%s %s\n", indent, console.Paint(r.Err, styles[n.level], fmt.Sprintf("%-4s", n.level)), console.Safe(n.text))
		if n.cure != "" {
			r.Say(console.Plain, "%s     %s", indent, n.cure)
		}
	}
	top, described := note{level: ok, text: detail}, synth.AsError(err)
	if err != nil {
		top = note{fail, described.Message, cmp.Or(described.Suggestion, "Mend that, and deploy again.")}
	}
	top.text = fmt.Sprintf("%-12s %s", stage, top.text)
	line("", top)
	for _, n := range r.notes {
		line("     ", n)
	}
	switch r.notes = nil; {
	case err == nil:
		return nil
	case errors.Is(err, context.Canceled):
		return console.Exit(console.ExitInterrupted)
	case described.Kind == synth.ErrConfig:
		return console.Exit(console.ExitUsage)
	}
	return console.Exit(console.ExitFailed)
}

// Open returns the account that a project deploys to.
func Open(ctx context.Context, s *settings.Settings) (account.Account, error) {
	a, err := account.Open(ctx, s.Region, s.Profile)
	if err != nil && s.Region == "" {
		return account.Open(ctx, settings.DefaultRegion, s.Profile)
	}
	return a, err
}

func (r *release) signIn(ctx context.Context) (_ string, err error) {
	if r.settings, err = settings.Load(r.Dir); err != nil {
		return "", err
	}
	r.settings.Name = cmp.Or(r.Name, r.settings.Name)
	r.Name, r.Base = r.settings.RuntimeName(r.Dir), cmp.Or(r.Base, r.settings.BaseImage)
	if r.aws, err = Open(ctx, r.settings); err != nil {
		return "", err
	}
	r.caller, err = r.aws.Who(ctx)
	return fmt.Sprint(r.caller, " in ", r.aws.Region), err
}

func (r *release) checkFiles(ctx context.Context) (_ string, err error) {
	if r.evaluations, err = settings.LoadEvaluations(r.Dir); err != nil {
		return "", err
	}
	files, left, err := bundle.Collect(ctx, r.Dir)
	if err != nil {
		return "", err
	}
	if len(left) > 0 {
		r.note(ok, "", "left out: %s", strings.Join(left, ", "))
	}
	environ := os.Environ()
	for _, secret := range r.aws.Secrets() { // a profile's are in no variable
		environ = append(environ, "AWS_SECRET_ACCESS_KEY="+secret)
	}
	return fmt.Sprintf("%d files, without secrets or local state", len(files)), bundle.RefuseSecrets(files, environ)
}

// plan is what a dry run prints.
func (r *release) plan() any {
	env, withheld := r.settings.Variables(r.aws.Region)
	var names []string
	for _, file := range r.files {
		names = append(names, file.Name)
	}
	return map[string]any{
		"name": r.Name, "region": r.aws.Region, "files": names, "environment": env, "withheld": append([]string{}, withheld...), "roles": r.roles(),
	}
}
