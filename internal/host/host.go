// Package host is the one place that turns a request, or a stored run, into a runner
// and its options. The server's worker, the command, containers, AgentCore and MCP all
// run through it, so that a run behaves alike wherever it is started or resumed.
package host

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/host/variant"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A Request starts a run or, without an Input, resumes one.
type Request struct {
	// Agent names the entrypoint. If it is empty, a new run takes the first, and a stored run its own.
	Agent           string
	Input           *synth.Value
	RunID, ThreadID string
	Labels          map[string]string
	Answers         []synth.Answer
	IfBusy          synth.Busy
	OutputSchema    json.RawMessage `json:",omitempty"`
	ClientTools     []llm.ToolSpec
}

// A Host runs entrypoints in this process.
type Host struct {
	Runners []synth.Runner
	Store   journal.Store
	// Options apply to every run. Those of a request, and then its variant, take precedence.
	Options []synth.Option
	// Choices let it resume a run that the dashboard began with another model or framework.
	Choices variant.Choices
}

// A Remote is an entrypoint whose code is in another process, which reaches the same
// store. A server asks it to drive its runs, and never calls its Execute.
type Remote interface {
	synth.Runner
	// Inspect is [flow.Inspect] as the other process sees it.
	Inspect() *flow.Report
	// Resume is [synth.Resume] under a worker, with the events passed to see. Store is
	// the view of the run's tenant.
	Resume(ctx context.Context, store journal.Store, runID string, worker synth.Worker, see func(context.Context, synth.Event)) (*synth.Result, error)
}

// Entrypoints describes the runners. It never fails.
func (h *Host) Entrypoints(context.Context) ([]synth.Spec, error) {
	specs := make([]synth.Spec, len(h.Runners))
	for i, r := range h.Runners {
		specs[i] = r.Describe()
	}
	return specs, nil
}

// Runner returns the entrypoint of that name, or the first for "".
func (h *Host) Runner(name string) (synth.Runner, error) {
	var names []string
	for _, r := range h.Runners {
		own := r.Describe().Name
		if name == "" || name == own {
			return r, nil
		}
		names = append(names, own)
	}
	suggestion := fmt.Sprintf("Its entrypoints are: %s.", strings.Join(names, ", "))
	return nil, fault.New(fault.Config, "target", suggestion, "the target has no entrypoint %q", name)
}

// Run is [synth.Run] for a request, with further options.
func (h *Host) Run(ctx context.Context, req Request, more ...synth.Option) (*synth.Result, error) {
	job, err := h.prepare(ctx, req, more)
	if err != nil {
		return nil, err
	}
	return synth.Run(ctx, job.runner, job.input, job.options...)
}

// Enqueue is [synth.Enqueue] for a request, with further options.
func (h *Host) Enqueue(ctx context.Context, req Request, more ...synth.Option) (*synth.Result, error) {
	job, err := h.assemble(req, journal.Head{}, more)
	if err != nil {
		return nil, err
	}
	return synth.Enqueue(ctx, job.runner, job.input, job.options...)
}

// Stream is [synth.Stream] for a request.
func (h *Host) Stream(ctx context.Context, req Request) iter.Seq2[synth.Event, error] {
	job, err := h.prepare(ctx, req, nil)
	if err != nil {
		return func(yield func(synth.Event, error) bool) { yield(synth.Event{Type: synth.EventDone}, err) }
	}
	return synth.Stream(ctx, job.runner, job.input, job.options...)
}

// Resume is [Host.Run] for a stored run whose head the caller has read.
func (h *Host) Resume(ctx context.Context, head journal.Head, more ...synth.Option) (*synth.Result, error) {
	job, err := h.assemble(Request{RunID: head.ID}, head, more)
	if err != nil {
		return nil, err
	}
	return synth.Resume(ctx, job.runner, head.ID, job.options...)
}

// A job is the arguments of [synth.Run].
type job struct {
	runner  synth.Runner
	input   any
	options []synth.Option
}

func (h *Host) prepare(ctx context.Context, req Request, more []synth.Option) (job, error) {
	var head journal.Head
	if req.Input == nil && req.RunID != "" {
		var err error
		// Running it says best what is wrong with a run that is missing.
		if head, err = h.Store.Head(ctx, req.RunID); err != nil && synth.AsError(err).Kind == fault.Store {
			return job{}, err
		}
	}
	return h.assemble(req, head, more)
}

// assemble returns the job for a request. Head is that of the stored run, or zero for a new one.
func (h *Host) assemble(req Request, head journal.Head, more []synth.Option) (job, error) {
	name := req.Agent
	if name == "" && len(h.Runners) > 1 {
		name = head.Name
	}
	runner, err := h.Runner(name)
	if err != nil {
		return job{}, err
	}
	changes, _ := variant.Split(variant.OriginOf(head))
	runner, changed, _ := changes.Apply(runner, h.Choices) // the run fails with any error, and so records it
	j := job{
		runner:  runner,
		options: slices.Concat([]synth.Option{synth.WithStore(h.Store)}, h.Options, req.options(), more, changed),
	}
	if req.Input != nil {
		j.input = *req.Input
	}
	return j, nil
}

func (req *Request) options() []synth.Option {
	options := []synth.Option{synth.WithLabels(req.Labels), synth.WithAnswers(req.Answers...)}
	if req.IfBusy != "" {
		options = append(options, synth.WithIfBusy(req.IfBusy))
	}
	if req.OutputSchema != nil {
		options = append(options, synth.WithOutputSchema(req.OutputSchema))
	}
	if req.ClientTools != nil {
		options = append(options, synth.WithClientTools(req.ClientTools...))
	}
	if req.RunID != "" {
		options = append(options, synth.WithRunID(req.RunID))
	}
	if req.ThreadID != "" {
		options = append(options, synth.WithThread(req.ThreadID))
	}
	return options
}
