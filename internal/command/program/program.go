package program

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/host/bundle"
	"github.com/synth/synth/internal/host/hosted"
	"github.com/synth/synth/internal/proc"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

const (
	startTime = time.Minute
	// stopTime lets a program flush its verdicts and traces.
	stopTime = 15 * time.Second
)

// A Program is a console.Target in a child process, which uses this process's store.
// If the child dies, the next run starts another.
type Program struct {
	Dir    string
	Store  journal.Store
	Origin synth.Origin
	// Model, if set, replaces the program's.
	Model llm.Model
	// Tracer, if set, exports its runs.
	Tracer synth.Tracer
	// Named finds the model that a run's variant names.
	Named func(name string) llm.Model
	// Output receives whatever the program prints.
	Output io.Writer

	// Reports describe its entrypoints, once it has started.
	Reports []*flow.Report

	binary string
	mu     sync.Mutex
	child  *child
}

type child struct {
	client.Client
	process *proc.Process
	stdin   io.Closer
	host    *hosted.Host
}

// Start builds and starts the program. Close it, even after an error.
func (p *Program) Start(ctx context.Context) error {
	binary, unlock, err := cached(ctx, p.Dir)
	if err != nil {
		return err
	}
	defer unlock() //nolint:errcheck // the lock ends with the process
	if err := Build(ctx, p.Dir, binary); err != nil {
		return err
	}
	p.binary = binary
	c, err := p.running(ctx)
	if err == nil {
		p.Reports, err = c.Agents(ctx)
	}
	return err
}

func (p *Program) running(ctx context.Context) (*child, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.child != nil {
		select {
		case <-p.child.process.Done():
			_ = p.child.stop() // its runs have reported its death
		default:
			return p.child, nil
		}
	}
	var err error
	p.child, err = p.spawn(ctx)
	return p.child, err
}

func (p *Program) spawn(ctx context.Context) (*child, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ready := make(chan string, 1)
	c := &child{host: &hosted.Host{
		Store: p.Store, Model: p.Model, Named: p.Named, Ready: func(url string) { ready <- url },
		Brief: hosted.Brief{Target: p.Origin.Target, Overrides: p.Origin.Overrides},
	}}
	c.APIKey = c.host.Start(listener)
	cmd := exec.Command(p.binary, hosted.Command)
	cmd.Env = append(cmd.Environ(), hosted.AddressVar+"=http://"+listener.Addr().String(), hosted.TokenVar+"="+c.APIKey)
	cmd.Stdout, cmd.Stderr = p.Output, p.Output
	// The child leaves when this pipe closes, however this process ends.
	if c.stdin, err = cmd.StdinPipe(); err == nil {
		c.process, err = proc.Start(cmd)
	}
	if err != nil {
		c.host.Close()
		return nil, err
	}
	select {
	case c.URL = <-ready:
		return c, nil
	case <-c.process.Done():
		err = console.Usage("See what it printed.", "the program in %s ended before it was ready (%v)", p.Dir, cmd.ProcessState)
	case <-time.After(startTime):
		err = console.Usage("Do slow work inside a run.", "the program in %s did not reach app.Main in %v", p.Dir, startTime)
	case <-ctx.Done():
		err = ctx.Err()
	}
	c.process.Stop(time.Second)
	c.host.Close()
	return nil, err
}

func (c *child) stop() error {
	c.stdin.Close()
	select {
	case <-c.process.Done():
	case <-time.After(stopTime):
		c.process.Stop(0)
	}
	return c.host.Close()
}

// Close ends the child.
func (p *Program) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.child
	p.child = nil
	if c == nil {
		return nil
	}
	return c.stop()
}

// Entrypoints implements console.Target.
func (p *Program) Entrypoints(context.Context) ([]synth.Spec, error) {
	specs := make([]synth.Spec, len(p.Reports))
	for i, report := range p.Reports {
		specs[i] = report.Spec
	}
	return specs, nil
}

// Config describes the program's main agent, for a manifest.
func (p *Program) Config(ctx context.Context) (config bundle.AgentConfig, _ error) {
	c, err := p.running(ctx)
	if err != nil {
		return config, err
	}
	body, err := c.send(ctx, http.MethodGet, hosted.ConfigPath, nil)
	if err != nil {
		return config, err
	}
	defer body.Close()
	err = json.NewDecoder(body).Decode(&config)
	return config, err
}

// Runners returns the entrypoints as runners that a server asks to drive their own runs.
func (p *Program) Runners() []synth.Runner {
	runners := make([]synth.Runner, len(p.Reports))
	for i, report := range p.Reports {
		runners[i] = &remote{p, report}
	}
	return runners
}

type remote struct {
	program *Program
	report  *flow.Report
}

func (r *remote) Describe() synth.Spec  { return r.report.Spec }
func (r *remote) Inspect() *flow.Report { return r.report }

func (r *remote) Execute(context.Context, synth.Value) (synth.Value, error) {
	return synth.Value{}, fmt.Errorf("%s runs only in its own program", r.report.Name)
}

func (r *remote) Resume(ctx context.Context, store journal.Store, runID string, worker synth.Worker, see func(context.Context, synth.Event)) (res *synth.Result, err error) {
	for ev, failure := range r.program.stream(ctx, store, host.Request{Agent: r.report.Name, RunID: runID}, &worker) {
		see(ctx, ev)
		res, err = ev.Result, failure
	}
	return res, err
}
