package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/provider"
)

// An evaluation is the flags of synth eval.
type evaluation struct {
	eval.Suite
	ref                             targetRef
	agent, dataset, judge, baseline string
	reports                         []string
	asJSON, fresh                   bool
	// datasetAgent is the entrypoint that the dataset names.
	datasetAgent string
}

// reportStart matches the beginning of a report in any of its formats, which a new one may replace.
var reportStart = regexp.MustCompile(`"took_ns"|<testsuite|^<!doctype html>`)

func (in *invocation) evalCommand() *cobra.Command {
	var e evaluation
	cmd := &cobra.Command{
		Use: "eval TARGET --dataset FILE", Short: "Score a target against a dataset", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			e.ref.path = args[0]
			report, err := in.evaluate(cmd.Context(), &e)
			if err != nil {
				return err
			}
			return in.deliver(report, &e)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&e.dataset, "dataset", "", "the cases, as a JSON, JSON Lines, YAML or CSV `file`")
	flags.StringVar(&e.agent, "agent", "", "the entrypoint's `name`, if the target has several")
	flags.StringToStringVar(&e.Labels, "label", nil, "label every run with `key=value`, unless its case has another value")
	flags.IntVar(&e.Concurrency, "concurrency", 8, "how many cases run at once")
	flags.IntVar(&e.Repeat, "repeat", 1, "how often each case runs")
	flags.StringVar(&e.judge, "judge", "", "the `model` that grades answers which pass their exact checks")
	flags.StringVar(&e.Rubric, "rubric", "", "what the judge looks for, where a case does not say")
	flags.StringVar(&e.baseline, "baseline", "", "an earlier JSON report `file` to find regressions against")
	flags.StringArrayVar(&e.reports, "report", nil, "also write a `file`: .json, .xml (JUnit) or .html")
	flags.BoolVar(&e.asJSON, "json", false, "print the report as JSON")
	flags.BoolVar(&e.fresh, "fresh", false, "start again, rather than go on with an eval that was interrupted")
	e.ref.bind(cmd)
	_ = cmd.MarkFlagRequired("dataset") // it exists
	return cmd
}

// prepare reads everything that could be wrong before a model is paid.
func (e *evaluation) prepare() error {
	for _, path := range e.reports {
		if err := new(eval.Report).Write(io.Discard, filepath.Ext(path)); err != nil {
			return err
		}
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return console.Usage("Create the folder.", "the report cannot be written: %v", err)
		}
		if err := (outputFile{path: path}).check(reportStart.Match); err != nil {
			return console.Usage("Choose another name, or remove the file.", "%v", err)
		}
	}
	dataset, err := eval.LoadDataset(e.dataset)
	e.Cases, e.datasetAgent, e.judge = dataset.Cases, dataset.Agent, cmp.Or(e.judge, dataset.Judge)
	if err == nil && e.baseline != "" {
		e.Baseline, err = eval.LoadReport(e.baseline)
	}
	if err == nil && e.judge != "" {
		e.Judge, err = provider.New(provider.Config{Model: e.judge})
	}
	return err
}

func (in *invocation) evaluate(ctx context.Context, e *evaluation) (*eval.Report, error) {
	ref, err := in.locate(e.ref)
	if err = cmp.Or(err, e.prepare()); err != nil {
		return nil, err
	}
	if judge, ok := e.Judge.(io.Closer); ok {
		defer judge.Close()
	}
	if e.Store, err = in.openStore(ctx); err != nil {
		return nil, err
	}
	target, err := in.openTarget(ctx, ref, e.Store)
	if err == nil {
		e.Name, err = e.entrypoint(ctx, target)
	}
	if err != nil {
		return nil, err
	}
	if err := e.Validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", e.dataset, err)
	}
	key := e.commandKey(ref)
	if err := in.beginEval(ctx, e, key, versionOf(ctx, ref, e.dataset)); err != nil {
		return nil, err
	}
	e.Progress = in.evalProgress()
	report, err := e.RunWith(ctx, func(ctx context.Context, t eval.Trial) (*synth.Result, error) {
		if len(t.Answers) > 0 {
			return lastOf(target.Stream(ctx, host.Request{Agent: e.Name, RunID: t.RunID, Answers: t.Answers}), nil)
		}
		input, isText := t.Input.(string)
		value := synth.Value{Text: input, History: t.History}
		if !isText {
			value.JSON = strictjson.Must(t.Input) // it was read as JSON
		}
		return lastOf(target.Stream(ctx, host.Request{Agent: e.Name, Input: &value, RunID: t.RunID, ThreadID: t.ThreadID, Labels: t.Labels}), nil)
	})
	if errors.Is(err, synth.ErrInterrupted) {
		return nil, fault.New(synth.ErrInterrupted, "", "Run the same command to go on. Nothing that finished is paid for again.", "%v", err)
	}
	if err != nil {
		return nil, err
	}
	return report, e.Store.Remove(ctx, unfinishedEvals, key)
}

// entrypoint returns the one that --agent names or, if the target has several, the dataset.
func (e *evaluation) entrypoint(ctx context.Context, target console.Target) (string, error) {
	specs, err := target.Entrypoints(ctx)
	if err != nil {
		return "", err
	}
	if len(specs) > 1 {
		return entrypointName(ctx, target, cmp.Or(e.agent, e.datasetAgent))
	}
	return entrypointName(ctx, target, e.agent)
}

func entrypointName(ctx context.Context, target console.Target, name string) (string, error) {
	specs, err := target.Entrypoints(ctx)
	if err != nil {
		return "", err
	}
	var names []string
	for _, spec := range specs {
		names = append(names, spec.Name)
		if name == "" || name == spec.Name {
			return spec.Name, nil
		}
	}
	return "", console.Usage("Its entrypoints are: "+strings.Join(names, ", ")+".", "the target has no entrypoint %q", name)
}

// lastOf reads a run's events to the end, showing each to see, and returns its outcome.
func lastOf(events iter.Seq2[synth.Event, error], see func(synth.Event)) (res *synth.Result, err error) {
	for ev, evErr := range events {
		res, err = ev.Result, evErr
		if see != nil {
			see(ev)
		}
	}
	return res, err
}

// evalProgress rewrites one line on a terminal, and elsewhere writes a line for each tenth.
func (in *invocation) evalProgress() func(*eval.Outcome, int, int) {
	failed := 0
	return func(o *eval.Outcome, done, total int) {
		if !o.Passed {
			failed++
		}
		line := fmt.Sprintf("%d of %d done, %d failed", done, total, failed)
		switch {
		case !console.IsTerminal(in.Err) && done*10/total > (done-1)*10/total:
			in.Say(console.Plain, "%s", line)
		case !console.IsTerminal(in.Err):
		case done < total:
			fmt.Fprint(in.Err, "\x1b[K"+line+"\r")
		default:
			fmt.Fprint(in.Err, "\x1b[K")
		}
	}
}

func (in *invocation) deliver(report *eval.Report, e *evaluation) (err error) {
	if e.asJSON {
		err = in.PrintJSON(report)
	} else {
		err = in.Print(report.String())
	}
	for _, path := range e.reports {
		err = errors.Join(err, report.Save(path))
	}
	if err == nil && report.Failed+len(report.Regressions) > 0 {
		err = console.Exit(console.ExitFailed)
	}
	return err
}
