package cli

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/command/program"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/host/hosted"
	"github.com/synth/synth/internal/host/variant"
	"github.com/synth/synth/internal/proc"
	"github.com/synth/synth/journal"
)

func (in *invocation) checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "check TARGET", Short: console.CheckSummary, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, err := in.locate(targetRef{path: args[0]})
			if err != nil {
				return err
			}
			db, err := in.existingStore(cmd.Context())
			if err != nil {
				return err
			}
			check := in.checkFile
			if program.Is(ref.path) {
				check = in.checkProgram
			}
			report, err := check(cmd.Context(), ref, db)
			if err != nil {
				return err
			}
			return in.ReportCheck(report, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	return cmd
}

// checkFile checks each run against an agent file, built as a resume of that run would build it.
func (in *invocation) checkFile(ctx context.Context, ref targetRef, db journal.Store) (*flow.CheckReport, error) {
	file, err := in.loadFile(ctx, ref, db)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	byModel := map[string]synth.Runner{"": file.Runner}
	choices := variant.Choices{Framework: func(name string) func(*synth.Agent) { return frameworks()[name] }}
	adapt := func(run *synth.Result, _ synth.Runner) (synth.Runner, error) {
		mu.Lock()
		defer mu.Unlock()
		changes, origin := variant.Split(run.Origin)
		changes.Model = "" // no model is called
		model := origin.Overrides["model"]
		if byModel[model] == nil {
			other, err := in.loadFile(ctx, targetRef{path: ref.path, model: model}, db)
			if err != nil {
				return nil, err
			}
			byModel[model] = other.Runner
		}
		entrypoint, err := (&host.Host{Runners: flow.Entrypoints(byModel[model])}).Runner(run.Name)
		if err != nil {
			return nil, err
		}
		runner, _, err := changes.Apply(entrypoint, choices)
		return runner, err
	}
	return flow.Check{Store: db, Runners: []synth.Runner{file.Runner}, Target: ref.path, Adapt: adapt}.Run(ctx)
}

// checkProgram builds a Go target, and has it check the runs of this process's store.
func (in *invocation) checkProgram(ctx context.Context, ref targetRef, db journal.Store) (*flow.CheckReport, error) {
	dir, err := os.MkdirTemp("", "synth-check-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // the folder is temporary
	binary, reportPath := filepath.Join(dir, "program.exe"), filepath.Join(dir, "report.json")
	if err := program.Build(ctx, ref.path, binary); err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	lender := &hosted.Host{Store: db, Brief: hosted.Brief{Target: ref.path}}
	token := lender.Start(listener)
	defer lender.Close()

	cmd := exec.Command(binary, console.HostedCheckCommand, reportPath)
	cmd.Env = append(cmd.Environ(), hosted.AddressVar+"=http://"+listener.Addr().String(), hosted.TokenVar+"="+token)
	cmd.Stdout, cmd.Stderr = in.Err, in.Err
	if _, err := cmd.StdinPipe(); err != nil { // a guest leaves when its stdin closes
		return nil, err
	}
	if err := proc.Run(ctx, cmd); err != nil {
		return nil, fault.New(fault.Other, "program", "See what it printed.", "the program in %s did not finish the check: %w", ref.path, err)
	}
	data, err := os.ReadFile(reportPath)
	if err != nil {
		return nil, err
	}
	report := new(flow.CheckReport)
	return report, json.Unmarshal(data, report)
}
