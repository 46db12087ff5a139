package hosted

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/protocol/sse"
	"github.com/synth/synth/llm"
)

// A Guest is a connection to a host. [Guest.Store] is the host's store.
type Guest struct {
	Brief Brief
	// Token is also what the host presents to a serving guest.
	Token string

	url  string
	http *http.Client
}

// Join connects to the host that the environment names, and hides it from child processes.
// The context that it returns ends with stdin, which the host holds open while it wants its guest.
func Join(ctx context.Context, stdin io.Reader) (context.Context, *Guest, error) {
	address, token := os.Getenv(AddressVar), os.Getenv(TokenVar)
	if address == "" {
		return nil, nil, errors.New("this command is for synth's own use")
	}
	if err := errors.Join(os.Unsetenv(AddressVar), os.Unsetenv(TokenVar)); err != nil {
		return nil, nil, err
	}
	ctx, leave := context.WithCancel(ctx)
	go func() {
		defer leave()
		_, _ = io.Copy(io.Discard, stdin)
	}()
	g, err := Dial(ctx, address, token)
	return ctx, g, err
}

// Dial connects to a host.
func Dial(ctx context.Context, address, token string) (*Guest, error) {
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	g := &Guest{Token: token, url: address, http: &http.Client{Transport: transport}}
	if !strings.HasPrefix(address, "http://") {
		g.url = "http://host"
		transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", address)
		}
	}
	body, err := g.post(ctx, "/brief", nil)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return g, json.NewDecoder(body).Decode(&g.Brief)
}

func (g *Guest) post(ctx context.Context, path string, data []byte) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, g.url+path, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+g.Token)
	resp, err := g.http.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		resp.Body.Close()
		return nil, errors.New("the host answered " + resp.Status)
	}
	return resp.Body, nil
}

func (g *Guest) tell(ctx context.Context, path string, data []byte) error {
	body, err := g.post(ctx, path, data)
	if err != nil {
		return err
	}
	return body.Close()
}

// Ready tells the host where this guest listens.
func (g *Guest) Ready(ctx context.Context, url string) error {
	return g.tell(ctx, "/ready", []byte(url))
}

// Options returns what makes a run use the host's store, and its model if it has one.
func (g *Guest) Options() []synth.Option {
	options := []synth.Option{synth.WithStore(g.Store())}
	if g.Brief.Model != nil {
		options = append(options, synth.WithModel(hostModel{g, *g.Brief.Model, ""}))
	}
	return options
}

// Drive resumes the brief's run and passes its events on. How the run ended is in
// its journal: the error is that of one which could not start.
func (g *Guest) Drive(ctx context.Context, runners []synth.Runner, options ...synth.Option) error {
	head, err := g.Head(ctx, g.Brief.RunID)
	if err != nil {
		return err
	}
	events, sent := make(chan synth.Event, 1024), make(chan struct{})
	go func() {
		defer close(sent)
		for ev := range events {
			batch := []synth.Event{ev}
			for range len(events) {
				batch = append(batch, <-events)
			}
			_ = g.tell(context.WithoutCancel(ctx), "/events", strictjson.Must(batch)) // without a host the journal fails too
		}
	}()
	defer func() {
		close(events)
		<-sent
	}()
	local := host.Host{Runners: runners, Store: g.Store(), Options: slices.Concat(options, g.Options())}
	working := ctx
	if settings := g.Brief.Worker; settings != nil {
		watching, stop := context.WithCancel(ctx)
		defer stop()
		worker := synth.Worker{Draining: g.draining(watching), RetryFor: settings.RetryFor}
		var asWorker []synth.Option
		working, asWorker = host.AsWorker(ctx, g.Store(), worker)
		local.Options = append(local.Options, asWorker...)
	}
	res, err := local.Resume(working, head, synth.WithObserver(func(_ context.Context, ev synth.Event) {
		if ev.Result == nil {
			events <- ev
		}
	}))
	if res == nil {
		return err
	}
	return nil
}

// draining returns a channel that is closed if the host begins to shut down before ctx ends.
func (g *Guest) draining(ctx context.Context) <-chan struct{} {
	draining := make(chan struct{})
	go func() {
		if g.tell(ctx, "/draining", nil) == nil {
			close(draining)
		}
	}()
	return draining
}

// Model returns the host's model of that name, or nil if it lends none.
func (g *Guest) Model(ctx context.Context, name string) llm.Model {
	m := hostModel{guest: g, query: "?name=" + url.QueryEscape(name)}
	body, err := g.post(ctx, "/about"+m.query, nil)
	if err != nil {
		return nil
	}
	defer body.Close()
	if json.NewDecoder(body).Decode(&m.info) != nil {
		return nil
	}
	return m
}

type hostModel struct {
	guest *Guest
	info  llm.Info
	query string
}

func (m hostModel) Info() llm.Info { return m.info }

func (m hostModel) Generate(ctx context.Context, req *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		sent := *req
		sent.Memo = nil
		body, err := m.guest.post(ctx, "/model"+m.query, strictjson.Must(sent))
		if err != nil {
			yield(llm.Chunk{}, err)
			return
		}
		defer body.Close()
		for data, err := range sse.Read(body) {
			var p piece
			if err == nil {
				err = json.Unmarshal(data, &p)
			}
			if p.Err != nil {
				err = p.Err
			}
			if !yield(p.Chunk, err) || err != nil {
				return
			}
		}
	}
}
