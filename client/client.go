// Package client calls a Synth server over HTTP.
//
//	c := &client.Client{URL: "http://127.0.0.1:8080", APIKey: os.Getenv("SYNTH_API_KEY")}
//	res, err := c.Run(ctx, client.RunRequest{Agent: "support", Input: "Where is order 17?"})
//
// The methods for runs have the same names as the functions of package synth. Errors are
// *[synth.Error] values, with the same kinds as in that package.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
)

// A Client calls one Synth server. It is safe for concurrent use.
type Client struct {
	// URL is where the server is mounted, without /v1.
	URL string
	// APIKey is sent as a bearer token.
	APIKey string
	// Tenant, if set, is the tenant that an operator's key works on.
	Tenant string
	// HTTPClient sends the requests. The default is [http.DefaultClient]. If it has a Timeout, that
	// also limits how long a stream of events can last.
	HTTPClient *http.Client
}

// Run starts a run and waits for it. If the run has paused, failed or begun to wait, Run returns
// its Result together with an error, as [synth.Run] does.
func (c *Client) Run(ctx context.Context, req RunRequest) (*synth.Result, error) {
	req.Reply = Reply{Wait: true}
	return c.run(ctx, "/v1/runs", req)
}

// Enqueue starts a run, and returns as soon as the server has stored it. Use [Client.Run] to wait
// for the result.
func (c *Client) Enqueue(ctx context.Context, req RunRequest) (*synth.Result, error) {
	req.Reply = Reply{}
	return call[synth.Result](ctx, c, http.MethodPost, "/v1/runs", req)
}

// Resume continues a stored run, with any answers to its pending items. It waits for the run as
// [Client.Run] does.
func (c *Client) Resume(ctx context.Context, runID string, answers ...synth.Answer) (*synth.Result, error) {
	return c.run(ctx, runPath(runID)+"/resume", ResumeRequest{answers, Reply{Wait: true}})
}

// Requeue stores any answers and queues the run, and returns without waiting. Use [Client.Resume]
// to wait for the result.
func (c *Client) Requeue(ctx context.Context, runID string, answers ...synth.Answer) (*synth.Result, error) {
	return call[synth.Result](ctx, c, http.MethodPost, runPath(runID)+"/resume", ResumeRequest{Answers: answers})
}

// Fork copies a run and starts the copy.
func (c *Client) Fork(ctx context.Context, runID string, req ForkRequest) (*synth.Result, error) {
	req.Stream = false
	return call[synth.Result](ctx, c, http.MethodPost, runPath(runID)+"/fork", req)
}

// Cancel ends a run permanently. If the run is running, it stops shortly afterwards.
func (c *Client) Cancel(ctx context.Context, runID string) (*synth.Result, error) {
	return call[synth.Result](ctx, c, http.MethodPost, runPath(runID)+"/cancel", nil)
}

// SendSignal sends a signal to a run. It returns once the signal is stored, and does not wait for
// the run.
func (c *Client) SendSignal(ctx context.Context, runID string, signal synth.Signal) (*synth.Result, error) {
	return call[synth.Result](ctx, c, http.MethodPost, runPath(runID)+"/signals", SignalRequest{Signal: signal})
}

// UndoRun takes back the writes of a run that has stopped, and waits until the undo is over.
// [synth.Result.Leftovers] lists the writes that are still in effect.
func (c *Client) UndoRun(ctx context.Context, runID string) (*synth.Result, error) {
	res, err := c.run(ctx, runPath(runID)+"/undo", Reply{Wait: true})
	if res != nil && res.Status == journal.Undone {
		return res, nil
	}
	return res, err
}

// QueueUndo asks the server to take back a run's writes, and returns without waiting. Use
// [Client.UndoRun] to wait for the result.
func (c *Client) QueueUndo(ctx context.Context, runID string) (*synth.Result, error) {
	return call[synth.Result](ctx, c, http.MethodPost, runPath(runID)+"/undo", nil)
}

// ResumeFailed queues every failed run that matches which.
//
// If it fails partway, as when the queue is full, it returns the error together with what it did
// until then. To continue, pass that result's Next as [FailedRuns.Cursor].
func (c *Client) ResumeFailed(ctx context.Context, which FailedRuns) (*Resumed, error) {
	all := &Resumed{Next: which.Cursor}
	for {
		page, err := call[Resumed](ctx, c, http.MethodPost, "/v1/failed/resume", which)
		if err != nil {
			return all, err
		}
		all.RunIDs = append(all.RunIDs, page.RunIDs...)
		all.Skipped = append(all.Skipped, page.Skipped...)
		all.Next, which.Cursor = page.Next, page.Next
		if page.Next == "" {
			return all, nil
		}
	}
}

// Load returns a run's current Result, without waiting for the run.
func (c *Client) Load(ctx context.Context, runID string) (*synth.Result, error) {
	return call[synth.Result](ctx, c, http.MethodGet, runPath(runID), nil)
}

// Runs lists or searches runs.
func (c *Client) Runs(ctx context.Context, q Query) (*RunPage, error) {
	return call[RunPage](ctx, c, http.MethodGet, "/v1/runs"+q.encode(), nil)
}

// Pending lists what runs need from a person: the items of paused runs, and every write in doubt.
func (c *Client) Pending(ctx context.Context, q Query) (*PendingPage, error) {
	return call[PendingPage](ctx, c, http.MethodGet, "/v1/pending"+q.encode(), nil)
}

// Threads lists conversations.
func (c *Client) Threads(ctx context.Context, q Query) (*ThreadPage, error) {
	return call[ThreadPage](ctx, c, http.MethodGet, "/v1/threads"+q.encode(), nil)
}

// Thread returns a conversation with its messages.
func (c *Client) Thread(ctx context.Context, id string) (*memory.Thread, error) {
	return call[memory.Thread](ctx, c, http.MethodGet, "/v1/threads/"+segment(id), nil)
}

// Tools lists the tools of the server's entrypoints.
func (c *Client) Tools(ctx context.Context, q Query) (*ToolPage, error) {
	return call[ToolPage](ctx, c, http.MethodGet, "/v1/tools"+q.encode(), nil)
}

// Agents describes every entrypoint that the server can run.
func (c *Client) Agents(ctx context.Context) (all []*flow.Report, _ error) {
	for q := (Query{}); ; {
		page, err := call[AgentPage](ctx, c, http.MethodGet, "/v1/agents"+q.encode(), nil)
		if err != nil {
			return nil, err
		}
		all, q.Cursor = append(all, page.Agents...), page.Next
		if page.Next == "" {
			return all, nil
		}
	}
}

func runPath(id string) string { return "/v1/runs/" + segment(id) }

// segment escapes an id for a URL's path. A command may have stored one such as "..".
func segment(id string) string {
	if id == "." || id == ".." {
		return strings.Repeat("%2E", len(id))
	}
	return url.PathEscape(id)
}

func (q Query) encode() string { return "?" + q.values().Encode() }

func (q Query) values() url.Values {
	values := url.Values{}
	setTime(values, "from", q.From)
	setTime(values, "to", q.To)
	for _, status := range q.Status {
		values.Add("status", string(status))
	}
	for key, value := range q.Labels {
		values.Add("label", key+"="+value)
	}
	for name, value := range map[string]string{"q": q.Words, "verdict": q.Verdict, "agent": q.Agent, "kind": q.Kind, "cursor": q.Cursor, "limit": strconv.Itoa(q.Limit)} {
		if value != "" && (name != "limit" || q.Limit != 0) {
			values.Set(name, value)
		}
	}
	return values
}

func (c *Client) run(ctx context.Context, path string, body any) (*synth.Result, error) {
	res, err := call[synth.Result](ctx, c, http.MethodPost, path, body)
	if err != nil {
		return nil, err
	}
	return res, outcome(res)
}

const (
	waitingSuggestion = "The server goes on with it. Load it later, or follow its events."
	undoneSuggestion  = "Start a new run to do the work again."
)

// outcome is the error that synth.Run would give beside res.
func outcome(res *synth.Result) error {
	switch {
	case res.Status == journal.Done:
		return nil
	case res.Status == journal.Paused:
		return fault.New(synth.ErrPaused, "", "Answer its pending items.", "run %s is paused", res.RunID)
	case res.Status == journal.Waiting && res.Error != nil:
		return fault.New(synth.ErrPaused, "", waitingSuggestion, "run %s waits to be tried again: %s", res.RunID, res.Error.Message)
	case res.Status == journal.Waiting:
		return fault.New(synth.ErrPaused, "", waitingSuggestion, "run %s waits for a time or a signal", res.RunID)
	case res.Status == journal.Undone && res.Error != nil:
		return fault.New(synth.ErrUndone, "", undoneSuggestion, "run %s was undone: %w", res.RunID, res.Error)
	case res.Status == journal.Undone:
		return fault.New(synth.ErrUndone, "", undoneSuggestion, "run %s was undone", res.RunID)
	case res.Error != nil:
		return res.Error
	}
	return fault.New(synth.ErrInterrupted, "", "Follow its events, or resume it.", "run %s is still %s", res.RunID, res.Status)
}

func call[T any](ctx context.Context, c *Client, method, path string, body any) (*T, error) {
	resp, err := c.send(ctx, method, path, body)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, broken(ctx, err)
	}
	value := new(T)
	if err := json.Unmarshal(data, value); err != nil {
		return nil, broken(ctx, fmt.Errorf("the reply is not a Synth server's: %w", err))
	}
	return value, nil
}

// send passes a reader as it is, and any other body as JSON.
func (c *Client) send(ctx context.Context, method, path string, body any) (*http.Response, error) {
	content, isRaw := body.(io.Reader)
	if body != nil && !isRaw {
		data, err := strictjson.Marshal(body)
		if err != nil {
			return nil, fault.New(synth.ErrConfig, "client", "Use values that JSON can hold.", "%v", err)
		}
		content = bytes.NewReader(data)
	}
	if !strings.Contains(c.URL, "://") {
		return nil, fault.New(synth.ErrConfig, "client", "Begin it with http:// or https://.", "the server's address is not a URL")
	}
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(c.URL, "/")+path, content)
	if err != nil {
		return nil, broken(ctx, err)
	}
	if !isRaw {
		req.Header.Set("Content-Type", "application/json")
	}
	if c.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+c.APIKey)
	}
	if c.Tenant != "" {
		req.Header.Set("Synth-Tenant", c.Tenant)
	}
	resp, err := cmp.Or(c.HTTPClient, http.DefaultClient).Do(req)
	if err != nil {
		return nil, broken(ctx, err)
	}
	if resp.StatusCode < http.StatusMultipleChoices {
		return resp, nil
	}
	defer resp.Body.Close()
	var refusal struct{ Error *synth.Error }
	data, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<20)) // the status says enough
	if json.Unmarshal(data, &refusal) != nil || refusal.Error == nil {
		return nil, broken(ctx, errors.New("it answered "+resp.Status))
	}
	return nil, refusal.Error
}

func broken(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.New(synth.ErrConnection, "client", "Check its address, and that it is running.", "talking to the server: %v", err)
}
