package server

import (
	"context"
	"net/http"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
)

func (s *Server) threadRoutes() []route {
	return []route{
		listing("GET /v1/threads", users, "List conversations, newest first", s.listThreads),
		{pattern: "GET /v1/threads/{id}", scope: Read, audience: users, summary: "Get a conversation", query: []string{"before_run"}, response: memory.Thread{}, handle: s.getThread},
		{pattern: "POST /v1/threads/{id}/fork", scope: Run, audience: tenants, summary: "Copy a conversation, or the part before one of its runs", request: threadFork{}, response: memory.Thread{}, handle: s.forkThread},
	}
}

type threadFork struct {
	// BeforeRun is the first run whose messages are not copied.
	BeforeRun string `json:"before_run,omitempty"`
	// ID names the copy. One is made up if it is empty.
	ID string `json:"id,omitempty"`
}

func (s *Server) listThreads(r *http.Request, q listQuery) (client.ThreadPage, error) {
	ctx := r.Context()
	q.Kind, q.Limit = journal.ThreadLog, q.Limit+1
	heads, err := s.Store(ctx).List(ctx, q.Query)
	page := client.ThreadPage{Threads: []*memory.Thread{}}
	if err != nil {
		return page, err
	}
	if len(heads) == q.Limit {
		heads = heads[:q.Limit-1]
		page.Next = cursorAt(heads[q.Limit-2].Created, heads[q.Limit-2].ID)
	}
	for _, head := range heads {
		_, id, _ := strings.Cut(head.ID, "/")
		thread := &memory.Thread{ID: id, Title: head.Name, Created: head.Created, Updated: head.Updated}
		if thread.Title == "" {
			if thread.Title, err = s.titleFromRuns(ctx, id); err != nil {
				return page, err
			}
		}
		page.Threads = append(page.Threads, thread)
	}
	return page, nil
}

// titleFromRuns names a thread that has no finished turn after the input of its first run.
func (s *Server) titleFromRuns(ctx context.Context, threadID string) (string, error) {
	const titleBytes = 60
	runs, err := synth.List(ctx, s.Store(ctx), journal.Query{Labels: map[string]string{"thread": threadID}, Limit: maxPage})
	if len(runs) == 0 {
		return "", err
	}
	return clip.Line(runs[len(runs)-1].Input.String(), titleBytes), nil
}

func (s *Server) getThread(w http.ResponseWriter, r *http.Request) error {
	ctx, id := r.Context(), r.PathValue("id")
	thread, err := memory.Threads{Store: s.Store(ctx)}.Get(ctx, id)
	if err != nil {
		return err
	}
	if runID := r.URL.Query().Get("before_run"); runID != "" {
		count, err := s.messagesBefore(ctx, id, runID)
		if err != nil {
			return err
		}
		thread.Messages, thread.Unfinished = thread.Messages[:min(count, len(thread.Messages))], nil
	}
	writeJSON(w, http.StatusOK, thread)
	return nil
}

func (s *Server) forkThread(w http.ResponseWriter, r *http.Request) error {
	var req threadFork
	if err := readJSON(w, r, &req, false); err != nil {
		return err
	}
	ctx, id, keep := r.Context(), r.PathValue("id"), -1
	err := checkNewID("thread", req.ID)
	if err == nil && req.BeforeRun != "" {
		keep, err = s.messagesBefore(ctx, id, req.BeforeRun)
	}
	if err != nil {
		return err
	}
	thread, err := memory.Threads{Store: s.Store(ctx)}.Fork(ctx, id, keep, req.ID)
	if err == nil {
		writeJSON(w, http.StatusOK, thread)
	}
	return err
}

// messagesBefore returns how many messages a thread had when one of its runs began.
func (s *Server) messagesBefore(ctx context.Context, threadID, runID string) (int, error) {
	res, err := synth.Load(ctx, s.Store(ctx), runID)
	if err != nil {
		return 0, err
	}
	if res.ThreadID != threadID {
		return 0, badRequest("GET /v1/runs?thread_id=ID lists the thread's runs.", "run %.100q is not on thread %.100q", runID, threadID)
	}
	header, err := record.HeaderOf(runID, res.Journal)
	if err != nil {
		return 0, err
	}
	return header.ThreadLen, nil
}
