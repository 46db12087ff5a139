package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
)

// maxDocument bounds one document, and maxListed all that one listing returns.
const maxDocument, maxListed = 8 << 20, 64 << 20

const reportShelf = "reports"

var shelves = []string{"prompts", "suites", "scenarios", reportShelf}

// A document is something that a person has made in the dashboard.
type document struct {
	Name string `json:"name,omitempty"`
	// Revision counts the saves. A save gives the one that it replaces, or 0.
	Revision int             `json:"revision"`
	Updated  time.Time       `json:"updated,omitzero"`
	Value    json.RawMessage `json:"value"`
}

type documentList struct {
	Documents []document `json:"documents"`
}

func spaceOf(shelf string) string { return "synth/documents/" + shelf }

func shelfOf(r *http.Request) (string, error) {
	if shelf := r.PathValue("shelf"); !slices.Contains(shelves, shelf) {
		return "", notFound(fmt.Sprintf("Use one of %v.", shelves), "there is no shelf %.40q", shelf)
	}
	return r.PathValue("shelf"), nil
}

// documents yields those on a shelf whose names begin with prefix, in the order of their names.
func (s *Server) documents(ctx context.Context, shelf, prefix string) iter.Seq2[document, error] {
	const pageSize = 50
	return func(yield func(document, error) bool) {
		for after := prefix; ; {
			entries, err := s.Store(ctx).Scan(ctx, spaceOf(shelf), after, pageSize)
			if err != nil {
				yield(document{}, err)
				return
			}
			for _, e := range entries {
				var doc document
				if !strings.HasPrefix(e.Key, prefix) {
					return
				}
				err := json.Unmarshal(e.Value, &doc)
				if !yield(doc, err) {
					return
				}
				after = e.Key
			}
			if len(entries) < pageSize {
				return
			}
		}
	}
}

func (s *Server) listDocuments(w http.ResponseWriter, r *http.Request) error {
	shelf, err := shelfOf(r)
	if err != nil {
		return err
	}
	list, size := documentList{Documents: []document{}}, 0
	for doc, err := range s.documents(r.Context(), shelf, r.URL.Query().Get("prefix")) {
		if err != nil {
			return err
		}
		if size += len(doc.Value); size > maxListed {
			return refuse(http.StatusRequestEntityTooLarge, synth.ErrLimit, "Narrow it with prefix, or delete some.", "these documents hold more than %d MiB", maxListed>>20)
		}
		list.Documents = append(list.Documents, doc)
	}
	writeJSON(w, http.StatusOK, list)
	return nil
}

func (s *Server) getDocument(w http.ResponseWriter, r *http.Request) error {
	shelf, err := shelfOf(r)
	if err != nil {
		return err
	}
	doc, err := s.findDocument(r.Context(), shelf, r.PathValue("name"))
	if err == nil {
		writeJSON(w, http.StatusOK, doc)
	}
	return err
}

// findDocument is readDocument for one that must be there.
func (s *Server) findDocument(ctx context.Context, shelf, name string) (document, error) {
	doc, err := s.readDocument(ctx, shelf, name)
	if err == nil && doc.Revision == 0 {
		err = notFound("It may have been deleted.", "there is no %.200q among the %s", name, shelf)
	}
	return doc, err
}

// readDocument gives revision 0 for one that is not there.
func (s *Server) readDocument(ctx context.Context, shelf, name string) (doc document, _ error) {
	data, err := s.Store(ctx).Get(ctx, spaceOf(shelf), name)
	if errors.Is(err, journal.ErrNotFound) {
		return doc, nil
	}
	return doc, cmp.Or(err, json.Unmarshal(data, &doc))
}

func (s *Server) writeDocument(ctx context.Context, shelf string, doc *document) error {
	doc.Revision, doc.Updated = doc.Revision+1, time.Now().UTC()
	return s.Store(ctx).Put(ctx, spaceOf(shelf), doc.Name, strictjson.Must(doc))
}

func (s *Server) saveDocument(w http.ResponseWriter, r *http.Request) error {
	var doc document
	shelf, err := shelfOf(r)
	if err = cmp.Or(err, readJSON(w, r, &doc, false)); err != nil {
		return err
	}
	if doc.Name = r.PathValue("name"); doc.Value == nil || len(doc.Name) > 200 {
		return badRequest(`Send {"revision": 0, "value": …}.`, "a document needs a value, and a name of at most 200 bytes")
	}
	// The claim keeps another replica from saving between the reading and the writing.
	claim, err := s.Store(r.Context()).Claim(r.Context(), "documents/"+shelf+"/"+doc.Name, nil)
	if err != nil {
		return err
	}
	defer claim.Release(context.WithoutCancel(r.Context())) //nolint:errcheck // it lapses
	old, err := s.readDocument(r.Context(), shelf, doc.Name)
	if err == nil && old.Revision != doc.Revision {
		err = refuse(http.StatusConflict, synth.ErrConflict, "Use another name, or copy your changes and load it again.", "%q already exists, or has changed since it was read", doc.Name)
	}
	if err == nil {
		err = s.writeDocument(r.Context(), shelf, &doc)
	}
	if err == nil {
		writeJSON(w, http.StatusOK, doc)
	}
	return err
}

func (s *Server) deleteDocument(w http.ResponseWriter, r *http.Request) error {
	ctx, name := r.Context(), r.PathValue("name")
	shelf, err := shelfOf(r)
	if err != nil {
		return err
	}
	doc, err := s.readDocument(ctx, shelf, name)
	if err == nil {
		err = s.deleteReports(ctx, shelf, doc)
	}
	if err == nil {
		err = s.Store(ctx).Remove(ctx, spaceOf(shelf), name)
	}
	if err == nil {
		writeJSON(w, http.StatusOK, struct{}{})
	}
	return err
}
