package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/host/schedule"
	"github.com/synth/synth/internal/protocol/sse"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

const runIDHeader = "Synth-Run-Id"

func (s *Server) runRoutes() []route {
	return []route{
		{pattern: "POST /v1/runs", scope: Run, audience: users, summary: "Start a run", request: client.RunRequest{}, response: synth.Result{}, handle: s.startRun},
		{pattern: "GET /v1/runs/{id}", scope: Read, audience: users, summary: "Get a run", response: synth.Result{}, handle: s.getRun},
		{pattern: "GET /v1/runs/{id}/events", scope: Read, audience: users, summary: "Follow a run's events", query: []string{"after"}, response: eventStream, handle: s.runEvents},
		{pattern: "POST /v1/runs/{id}/resume", scope: anyScope, audience: users, summary: "Go on with a run: answers need the scope approve, and a client call's result or a plain resume run", request: client.ResumeRequest{}, response: synth.Result{}, handle: s.resumeRun},
		{pattern: "POST /v1/runs/{id}/cancel", scope: Run, audience: users, summary: "End a run for good", response: synth.Result{}, handle: s.cancelRun},
		{pattern: "POST /v1/runs/{id}/fork", scope: Run, audience: tenants, summary: "Copy a run up to a step, and run the copy", request: client.ForkRequest{}, response: synth.Result{}, handle: s.forkRun},
	}
}

func valueOf(req client.RunRequest) (synth.Value, error) {
	files, err := completeFiles(req.Files)
	if err != nil {
		return synth.Value{}, err
	}
	in := synth.Value{Files: files, History: req.History}
	data, err := strictjson.Marshal(req.Input)
	switch {
	case err != nil:
		return in, badRequest("Use values that JSON can hold.", "the input: %v", err)
	case data[0] == '"':
		err = json.Unmarshal(data, &in.Text)
	case string(data) != "null":
		in.JSON = data
	}
	if strings.TrimSpace(in.String()) == "" && len(in.Files) == 0 {
		return in, badRequest(`Give it as "input": text, or any JSON value.`, "the run has no input")
	}
	if slices.Contains(in.History, nil) {
		return in, badRequest("Remove it.", "a message of the history is null")
	}
	return in, err
}

func newID() string { return strings.ToLower(rand.Text()[:16]) }

// checkNewID refuses the ids that a URL's path cannot hold.
func checkNewID(what, id string) error {
	if id == "." || id == ".." {
		return badRequest("Choose another id.", "%q cannot be a %s's id, since a URL cannot name it", id, what)
	}
	return nil
}

// A submission is a request's work for a run.
type submission struct {
	id string
	// isNew is set if the work needs a place in the queue.
	isNew bool
	// mayQueue is set if it may have to wait for its turn on a thread.
	mayQueue bool
	// store durably records the work.
	store func() (*synth.Result, error)
}

func (s *Server) starting(ctx context.Context, req client.RunRequest) submission {
	req.RunID = cmp.Or(req.RunID, newID())
	store := func() (*synth.Result, error) { return s.enqueue(ctx, req) }
	return submission{id: req.RunID, isNew: true, mayQueue: req.IfBusy != "", store: store}
}

func (s *Server) resuming(ctx context.Context, id string, answers []synth.Answer) submission {
	return submission{id: id, store: func() (*synth.Result, error) { return s.requeue(ctx, id, answers) }}
}

// runHead returns the head of a stored run, which costs the same however long the run is.
func (s *Server) runHead(ctx context.Context, id string) (journal.Head, error) {
	head, err := s.Store(ctx).Head(ctx, id)
	if err != nil || head.Kind != journal.RunLog {
		_, loadErr := synth.Load(ctx, s.Store(ctx), id) // it says best what is wrong
		return head, cmp.Or(loadErr, err)
	}
	return head, nil
}

// checkServed refuses a run that has yet to end, unless this server can go on with it.
func (s *Server) checkServed(ctx context.Context, id string) error {
	head, err := s.runHead(ctx, id)
	if err == nil && !head.Status.Final() {
		_, err = s.entryOfHead(ctx, head)
	}
	return err
}

func (s *Server) enqueue(ctx context.Context, req client.RunRequest) (*synth.Result, error) {
	e, err := s.named(ctx, req.Agent)
	if err == nil {
		e, err = s.varied(ctx, e, req.Variant)
	}
	if err != nil {
		return nil, err
	}
	in, err := valueOf(req)
	if err = cmp.Or(err, checkNewID("run", req.RunID), checkNewID("thread", req.ThreadID)); err != nil {
		return nil, err
	}
	if Caller(ctx).User != "" && schedule.IsRunID(req.RunID) { // the tick would count as done
		return nil, badRequest("Choose another id.", "%.80q has the form of a scheduled run's id", req.RunID)
	}
	if req.Labels, err = s.labelsFor(ctx, e, req.ThreadID, req.Labels); err != nil {
		return nil, err
	}
	if Caller(ctx).User != "" && record.EvalOf(req.RunID, req.Labels) != "" { // it would be hidden from the inbox and from webhooks
		return nil, badRequest("Choose another id.", "%.80q has the form of the id of an eval's run", req.RunID)
	}
	origin := e.origin
	origin.Caller = cmp.Or(Caller(ctx).Name, origin.Caller)
	origin.Trace, _ = ctx.Value(traceKey{}).(string)
	local := host.Host{Runners: []synth.Runner{e.runner}, Store: s.Store(ctx), Options: s.serving().options}
	run := host.Request{
		Input: &in, RunID: req.RunID, ThreadID: req.ThreadID, Labels: req.Labels,
		IfBusy: req.IfBusy, OutputSchema: req.OutputSchema, ClientTools: req.ClientTools,
	}
	return local.Enqueue(ctx, run, synth.WithOrigin(origin), synth.WithStore(local.Store))
}

// requeue durably records answers, and that the run is to go on.
func (s *Server) requeue(ctx context.Context, id string, answers []synth.Answer) (*synth.Result, error) {
	if err := s.checkServed(ctx, id); err != nil {
		return nil, err
	}
	answers = slices.Clone(answers)
	for i := range answers {
		answers[i].By = Caller(ctx).answerer(answers[i].By)
	}
	if s.taking.Err() != nil {
		return nil, draining()
	}
	return synth.Requeue(ctx, s.Store(ctx), id, answers...)
}

// submit stores work, and tells the driver unless the run has stopped.
func (s *Server) submit(ctx context.Context, work submission) (*synth.Result, error) {
	if work.isNew {
		arrived, err := s.reserve(ctx)
		if err != nil {
			return nil, err
		}
		defer arrived()
	}
	res, err := work.store()
	if err == nil && !stopped(res.Status) {
		s.wake(ctx, res.RunID)
	}
	return res, err
}

// launch submits work. With emit it also follows the run from there, and begun, if set,
// is called in between. A run that is over is replayed.
func (s *Server) launch(ctx context.Context, work submission, reply client.Reply, begun func(runID string) error, emit func([]synth.Event) error) (*synth.Result, error) {
	wanted := lastEvent
	if reply.Stream {
		wanted = everyEvent
	}
	w, leave := s.hub.watch(ctx, work.id, wanted)
	defer leave()
	res, err := s.submit(ctx, work)
	if err != nil {
		return nil, err
	}
	if res.RunID != work.id { // the message was steered into that run
		w, leave = s.hub.watch(ctx, res.RunID, wanted)
		defer leave()
	}
	f := follower{watcher: w, s: s, id: res.RunID, emit: emit}
	going := !stopped(res.Status)
	if going {
		f.from = int64(len(res.Journal))
		f.sent = f.from
	}
	if !reply.Stream && (!reply.Wait || !going || work.mayQueue && s.isBehindAPause(ctx, res)) {
		return res, nil
	}
	if !reply.Stream {
		f.emit = func([]synth.Event) error { return nil }
	} else if err := begun(res.RunID); err != nil {
		return nil, err
	}
	return f.follow(ctx, going)
}

// Enqueue stores a run and has it driven, as POST /v1/runs does, for a handler of your
// own. It does not wait for the run, and checks no key. The run belongs to the [Caller]
// of ctx, if it has one: see [WithCaller].
func (s *Server) Enqueue(ctx context.Context, req client.RunRequest) (*synth.Result, error) {
	return s.submit(ctx, s.starting(ctx, req))
}

// Requeue is [Server.Enqueue] for a stored run, with answers if it is paused.
func (s *Server) Requeue(ctx context.Context, runID string, answers ...synth.Answer) (*synth.Result, error) {
	return s.submit(ctx, s.resuming(ctx, inCase(ctx, runID), answers))
}

// Stream is [Server.Enqueue] that yields the run's events, as [Server.Events] does.
func (s *Server) Stream(ctx context.Context, req client.RunRequest) iter.Seq2[synth.Event, error] {
	return s.stream(ctx, s.starting(ctx, req))
}

func (s *Server) stream(ctx context.Context, work submission) iter.Seq2[synth.Event, error] {
	return func(yield func(synth.Event, error) bool) {
		_, err := s.launch(ctx, work, client.Reply{Stream: true}, func(string) error { return nil }, yieldEach(yield))
		if err != nil && !errors.Is(err, errLeft) {
			yield(synth.Event{Type: synth.EventDone, RunID: work.id}, err)
		}
	}
}

// Cancel ends a run for good, and returns where it stands once it has stopped or a second has passed.
func (s *Server) Cancel(ctx context.Context, runID string) (*synth.Result, error) {
	runID = inCase(ctx, runID)
	if head, err := s.Store(ctx).Head(ctx, runID); err == nil && head.Kind == journal.RunLog && !head.Status.Final() {
		announce, err := s.expectStop(ctx, head)
		if err != nil {
			return nil, err
		}
		defer announce()
	}
	if err := synth.Cancel(ctx, s.Store(ctx), runID); err != nil {
		return nil, err
	}
	if s.checkServed(ctx, runID) == nil { // the cancel may have queued the run, to be undone
		s.wake(ctx, runID)
	}
	for tries := 0; ; tries++ {
		res, err := synth.Load(ctx, s.Store(ctx), runID)
		if err == nil && res.Status.Final() {
			s.passTurn(ctx, res)
		}
		if err != nil || res.Status.Final() || tries == 20 || !sleep(ctx, firstPoll) {
			return res, err
		}
	}
}

// answer is launch for a request.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, work submission, reply client.Reply) error {
	var stream *sse.Writer
	begun := func(runID string) error {
		w.Header().Set(runIDHeader, runID)
		stream = sse.NewWriter(w)
		return stream.Flush()
	}
	res, err := s.launch(r.Context(), work, reply, begun, func(events []synth.Event) error { return sendEvents(stream, events) })
	if stream != nil {
		return nil // a stream without its last event tells the watcher to come again
	}
	if err != nil {
		return err
	}
	w.Header().Set(runIDHeader, res.RunID)
	writeRun(w, res)
	return nil
}

func writeRun(w http.ResponseWriter, res *synth.Result) {
	status := http.StatusOK
	if !stopped(res.Status) {
		status = http.StatusAccepted
		w.Header().Set("Location", "/v1/runs/"+url.PathEscape(res.RunID))
	}
	writeJSON(w, status, res)
}

func sendEvents(stream *sse.Writer, events []synth.Event) error {
	if len(events) == 0 {
		stream.Line(": waiting")
	}
	for _, ev := range events {
		if opensPair(ev) {
			stream.Add(0, ev) // with an id, a break before its partner would lose that
		} else {
			stream.Add(ev.Seq, ev)
		}
	}
	return stream.Flush()
}

func (s *Server) startRun(w http.ResponseWriter, r *http.Request) error {
	var input json.RawMessage // kept as it was written
	req := client.RunRequest{Input: &input}
	if err := readJSON(w, r, &req, false); err != nil {
		return err
	}
	return s.answer(w, r, s.starting(r.Context(), req), req.Reply)
}

func (s *Server) resumeRun(w http.ResponseWriter, r *http.Request) error {
	var req client.ResumeRequest
	if err := readJSON(w, r, &req, false); err != nil {
		return err
	}
	id, err := r.PathValue("id"), Caller(r.Context()).Require(Run)
	if len(req.Answers) > 0 {
		err = s.mayAnswer(r.Context(), id, req.Answers)
	}
	if err != nil {
		return err
	}
	return s.answer(w, r, s.resuming(r.Context(), id, req.Answers), req.Reply)
}

func (s *Server) forkRun(w http.ResponseWriter, r *http.Request) error {
	var req client.ForkRequest
	if err := readJSON(w, r, &req, false); err != nil {
		return err
	}
	ctx, at := r.Context(), synth.ForkPoint{Step: req.Step, Input: req.Input, RunID: cmp.Or(req.RunID, newID())}
	fork := func() (*synth.Result, error) {
		res, err := synth.Load(ctx, s.Store(ctx), r.PathValue("id"))
		if err == nil {
			_, err = s.entryOf(ctx, res.Name, res.Origin)
			err = cmp.Or(mayFork(ctx, res), err)
		}
		if err = cmp.Or(err, checkNewID("run", at.RunID)); err == nil {
			_, err = synth.Fork(ctx, s.Store(ctx), res.RunID, at)
		}
		if err != nil {
			return nil, err
		}
		return synth.Requeue(ctx, s.Store(ctx), at.RunID)
	}
	return s.answer(w, r, submission{id: at.RunID, isNew: true, store: fork}, req.Reply)
}

func (s *Server) cancelRun(w http.ResponseWriter, r *http.Request) error {
	res, err := s.Cancel(r.Context(), r.PathValue("id"))
	if err == nil {
		writeRun(w, res)
	}
	return err
}

func (s *Server) getRun(w http.ResponseWriter, r *http.Request) error {
	res, err := synth.Load(r.Context(), s.Store(r.Context()), r.PathValue("id"))
	if err == nil {
		writeJSON(w, http.StatusOK, res)
	}
	return err
}

func (s *Server) runEvents(w http.ResponseWriter, r *http.Request) error {
	ctx, id := r.Context(), r.PathValue("id")
	text := cmp.Or(r.Header.Get("Last-Event-ID"), r.URL.Query().Get("after"), "0")
	after, err := strconv.ParseInt(text, 10, 64)
	if err != nil || after < 0 {
		return badRequest("Give the id of the last event that arrived.", "%.40q is not an event's id", text)
	}
	head, err := s.runHead(ctx, id)
	if err != nil {
		return err
	}
	if head.Status.Final() && after >= head.Seq {
		w.WriteHeader(http.StatusNoContent) // which stops an EventSource from coming again
		return nil
	}
	watcher, leave := s.hub.watch(ctx, id, interestAfter(after))
	defer leave()
	stream := sse.NewWriter(w)
	f := follower{watcher: watcher, s: s, id: id, sent: after, from: after, emit: func(events []synth.Event) error { return sendEvents(stream, events) }}
	if stream.Flush() == nil {
		_, _ = f.follow(ctx, false) // a stream without its last event tells the watcher to come again
	}
	return nil
}
