package hosted

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/gob"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/protocol/sse"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

const maxCall = 4 * journal.MaxData

// A Host serves one guest.
type Host struct {
	Brief Brief
	Store journal.Store
	Model llm.Model
	// Named, if set, finds the other models that the guest may use.
	Named func(name string) llm.Model
	// Ready is told where a serving guest listens, and See of the events of a guest's one run.
	Ready func(url string)
	See   func(synth.Event)
	// Draining, if set, is closed when the worker behind that run begins to shut down.
	Draining <-chan struct{}

	token string
	web   *http.Server

	mu     sync.Mutex
	claims map[int64]*claim
	last   int64
	closed bool
}

// A claim's writer is used by one request at a time.
type claim struct {
	sync.Mutex
	journal.Writer
}

// Start serves until Close, and returns the guest's token.
func (h *Host) Start(listener net.Listener) (token string) {
	h.token, h.claims = rand.Text(), map[int64]*claim{}
	h.Brief.describeAbilities(journal.AbilitiesOf(h.Store))
	if h.Model != nil {
		h.Brief.Model = new(h.Model.Info())
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /store", h.serveStore)
	mux.HandleFunc("POST /model", h.serveModel)
	mux.HandleFunc("POST /about", func(w http.ResponseWriter, r *http.Request) {
		if model := h.modelFor(r); model != nil {
			_ = json.NewEncoder(w).Encode(model.Info()) // the guest has gone
		}
	})
	mux.HandleFunc("POST /brief", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(h.Brief) })
	mux.HandleFunc("POST /draining", h.awaitDraining)
	mux.HandleFunc("POST /ready", func(_ http.ResponseWriter, r *http.Request) {
		if url, err := io.ReadAll(r.Body); err == nil && h.Ready != nil {
			h.Ready(string(url))
		}
	})
	mux.HandleFunc("POST /events", func(_ http.ResponseWriter, r *http.Request) {
		var events []synth.Event
		if json.NewDecoder(r.Body).Decode(&events) == nil && h.See != nil {
			for _, ev := range events {
				h.See(ev)
			}
		}
	})
	h.web = &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+h.token)) != 1 {
			http.Error(w, "wrong token", http.StatusUnauthorized)
			return
		}
		http.MaxBytesHandler(mux, maxCall).ServeHTTP(w, r)
	})}
	go h.web.Serve(listener) //nolint:errcheck // it ends with Close
	return h.token
}

// awaitDraining answers when the worker begins to shut down.
func (h *Host) awaitDraining(_ http.ResponseWriter, r *http.Request) {
	select {
	case <-h.Draining:
	case <-r.Context().Done():
	}
}

// Close ends the token's use, and returns once the guest's claims are free.
func (h *Host) Close() error {
	err := h.web.Close()
	h.mu.Lock()
	claims := h.claims
	h.claims, h.closed = map[int64]*claim{}, true
	h.mu.Unlock()
	for _, c := range claims {
		err = errors.Join(err, c.release())
	}
	return err
}

func (c *claim) release() error {
	c.Lock()
	defer c.Unlock()
	return c.Release(context.Background())
}

func (h *Host) serveStore(w http.ResponseWriter, r *http.Request) {
	var c call
	if err := gob.NewDecoder(r.Body).Decode(&c); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if c.Op == "claim" {
		_, _ = io.Copy(io.Discard, r.Body) // only then does the server watch for the guest's going
		h.holdClaim(r.Context(), w, c.ID)
		return
	}
	out, err := h.do(r.Context(), c)
	out.Err = storeError(err)
	_ = gob.NewEncoder(w).Encode(out) // the guest has gone
}

// holdClaim keeps a claim while the request lasts, so that it dies with the guest.
// Each further reply is a notification.
func (h *Host) holdClaim(ctx context.Context, w http.ResponseWriter, id string) {
	replies, notified := gob.NewEncoder(w), make(chan struct{}, 1)
	writer, err := h.Store.Claim(ctx, id, func() {
		select {
		case notified <- struct{}{}:
		default:
		}
	})
	if err != nil {
		_ = replies.Encode(reply{Err: storeError(err)})
		return
	}
	held, out := &claim{Writer: writer}, reply{Seq: writer.Seq()}
	h.mu.Lock()
	h.last++
	out.Claim = h.last
	if !h.closed {
		h.claims[out.Claim] = held
	}
	h.mu.Unlock()
	defer func() {
		_ = held.release() // a claim that cannot be released lapses
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.claims, out.Claim)
	}()
	for replies.Encode(out) == nil && http.NewResponseController(w).Flush() == nil {
		select {
		case <-notified:
		case <-ctx.Done():
			return
		}
	}
}

func (h *Host) do(ctx context.Context, c call) (out reply, err error) {
	switch s := h.Store; c.Op {
	case "head":
		out.Heads = make([]journal.Head, 1)
		out.Heads[0], err = s.Head(ctx, c.ID)
	case "read":
		out.Records, err = s.Read(ctx, c.ID, c.From, c.Limit)
	case "list":
		out.Heads, err = s.List(ctx, c.Query)
	case "post":
		out.Data, err = s.Post(ctx, c.ID, c.Key, c.Data)
	case "delete":
		err = s.Delete(ctx, c.ID)
	case "get":
		out.Data, err = s.Get(ctx, c.ID, c.Key)
	case "put":
		err = s.Put(ctx, c.ID, c.Key, c.Data)
	case "add":
		err = s.Add(ctx, c.ID, c.Key, c.Data)
	case "remove":
		err = s.Remove(ctx, c.ID, c.Key)
	case "scan":
		out.Entries, err = s.Scan(ctx, c.ID, c.Key, c.Limit)
	case "append", "inbox", "release":
		return h.doClaimed(ctx, c)
	case "put_vector", "remove_vectors", "nearest":
		return h.doVectors(ctx, c)
	default:
		return h.doAbility(ctx, c)
	}
	return out, err
}

func (h *Host) doClaimed(ctx context.Context, c call) (out reply, err error) {
	h.mu.Lock()
	held := h.claims[c.Claim]
	h.mu.Unlock()
	if held == nil {
		return out, errClaimLost
	}
	held.Lock()
	defer held.Unlock()
	switch c.Op {
	case "append":
		err = held.Append(ctx, c.Batch)
	case "inbox":
		out.Entries, err = held.Inbox(ctx)
	default:
		err = held.Release(ctx)
	}
	return out, err
}

var errClaimLost = fault.New(journal.ErrConflict, "store", "Resume the run.", "the claim on the log has ended")

func (h *Host) modelFor(r *http.Request) llm.Model {
	switch name := r.URL.Query().Get("name"); {
	case name == "":
		return h.Model
	case h.Named != nil:
		return h.Named(name)
	}
	return nil
}

func (h *Host) serveModel(w http.ResponseWriter, r *http.Request) {
	model := h.modelFor(r)
	var req llm.Request
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil || model == nil {
		http.Error(w, "no model, or no request", http.StatusBadRequest)
		return
	}
	if string(req.Schema) == "null" {
		req.Schema = nil
	}
	stream := sse.NewWriter(w)
	for chunk, err := range model.Generate(r.Context(), &req) {
		failure, ok := errors.AsType[*llm.Error](err)
		if !ok && err != nil {
			failure = &llm.Error{Kind: synth.AsError(err).Kind, Message: err.Error()}
		}
		if stream.Add(0, piece{chunk, failure}); stream.Flush() != nil {
			return
		}
	}
}
