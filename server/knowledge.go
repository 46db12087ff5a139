package server

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/host/bases"
	"github.com/synth/synth/knowledge"
)

func (s *Server) knowledgeRoutes() []route {
	return []route{
		{pattern: "GET /v1/knowledge/{agent}/documents", scope: Read, audience: tenants, summary: "List the documents of an agent's knowledge base, as of its last sync", response: knowledgeDocuments{}, handle: s.listKnowledge},
		{pattern: "POST /v1/knowledge/{agent}/sync", scope: Run, audience: tenants, summary: "Bring an agent's knowledge base in step with its files", response: knowledge.Report{}, handle: s.withBases(s.syncKnowledge)},
		{pattern: "GET /v1/knowledge/{agent}/search", scope: Read, audience: tenants, summary: "Search an agent's knowledge base, as its tool would", query: []string{"query", "passages"}, response: knowledgePassages{}, handle: s.withBases(s.searchKnowledge)},
	}
}

type knowledgeDocuments struct {
	Documents []knowledge.Document `json:"documents"`
	// NoBase is set if the agent has no knowledge base.
	NoBase bool `json:"no_base,omitempty"`
}

type knowledgePassages struct {
	Passages []knowledge.Passage `json:"passages"`
}

// withBases gives a handler the knowledge bases of the agent in the path, and writes its reply.
func (s *Server) withBases(handle func(*http.Request, bases.Bases) (any, error)) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		e, err := s.named(r.Context(), r.PathValue("agent"))
		if err != nil {
			return err
		}
		found, err := bases.Of(e.runner)
		if err != nil {
			return err
		}
		reply, err := handle(r, found)
		if err == nil {
			writeJSON(w, http.StatusOK, reply)
		}
		return err
	}
}

// listKnowledge also answers for an agent without a knowledge base, since a client has no other way to ask whether it has one.
func (s *Server) listKnowledge(w http.ResponseWriter, r *http.Request) error {
	e, err := s.named(r.Context(), r.PathValue("agent"))
	if err != nil {
		return err
	}
	var list knowledgeDocuments
	found, err := bases.Of(e.runner)
	if err == nil {
		list.Documents, err = found.Documents(r.Context(), s.Store(r.Context()))
	}
	if errors.Is(err, synth.ErrNotFound) {
		list, err = knowledgeDocuments{Documents: []knowledge.Document{}, NoBase: true}, nil
	}
	if err == nil {
		writeJSON(w, http.StatusOK, list)
	}
	return err
}

func (s *Server) syncKnowledge(r *http.Request, found bases.Bases) (any, error) {
	return found.Sync(r.Context(), s.Store(r.Context()))
}

func (s *Server) searchKnowledge(r *http.Request, found bases.Bases) (any, error) {
	values := r.URL.Query()
	limit, err := strconv.Atoi(cmp.Or(values.Get("passages"), "0"))
	if err != nil {
		return nil, badRequest("Give one from 1 to 50.", "passages is not a number")
	}
	passages, err := found.Search(r.Context(), s.Store(r.Context()), values.Get("query"), limit)
	return knowledgePassages{passages}, err
}
