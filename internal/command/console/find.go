package console

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/journal"
)

// This file finds stored runs and threads for a person who does not give a whole id.

// maxSearchedRuns is how far back a search goes.
const maxSearchedRuns = 10_000

// recentRuns yields summaries of the newest runs that are not part of another.
func recentRuns(ctx context.Context, db journal.Store) iter.Seq2[*synth.Result, error] {
	return func(yield func(*synth.Result, error) bool) {
		q := journal.Query{Limit: 200}
		for range maxSearchedRuns / q.Limit {
			page, err := synth.List(ctx, db, q)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, run := range page {
				q.Before, q.BeforeID = run.Started, run.RunID
				if run.ParentID == "" && !yield(run, nil) {
					return
				}
			}
			if len(page) < q.Limit {
				return
			}
		}
	}
}

// Only an id that Synth made up can be shortened. Among those that people choose,
// a deleted order-1 would come to mean order-17.
var (
	madeUpID  = regexp.MustCompile(`^[a-z2-7]{16}$`)
	shortened = regexp.MustCompile(`^[a-z2-7]{4,15}$`)
)

// FindRun returns the id of the run that a word stands for: its id, "last", or the start
// of its id. A word that stands for none is returned as it is.
func FindRun(ctx context.Context, db journal.Store, word string) (string, error) {
	if !shortened.MatchString(word) {
		return word, nil
	}
	if _, err := db.Head(ctx, word); !errors.Is(err, journal.ErrNotFound) {
		return word, err
	}
	var found string
	for run, err := range recentRuns(ctx, db) {
		switch {
		case err != nil:
			return "", err
		case word == "last":
			return run.RunID, nil
		case !madeUpID.MatchString(run.RunID) || !strings.HasPrefix(run.RunID, word):
		case found != "":
			return "", Usage("Give more of the id.", "%q is the start of both %s and %s", word, found, run.RunID)
		default:
			found = run.RunID
		}
	}
	return cmp.Or(found, word), nil
}

// A Conversation is a thread that a target has had a run on.
type Conversation struct {
	ID, Title string
	// Agent names the entrypoint of its latest run.
	Agent   string
	Updated time.Time
}

// Conversations returns up to limit threads of a target, the one last used first.
func Conversations(ctx context.Context, db journal.Store, target string, limit int) ([]Conversation, error) {
	var found []Conversation
	seen := map[string]bool{"": true}
	for run, err := range recentRuns(ctx, db) {
		if err != nil {
			return nil, err
		}
		if seen[run.ThreadID] || run.Origin.Target != target {
			continue
		}
		seen[run.ThreadID] = true
		head, err := db.Head(ctx, conversation.ThreadPrefix+run.ThreadID)
		if errors.Is(err, journal.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		found = append(found, Conversation{ID: run.ThreadID, Title: cmp.Or(head.Name, run.Input.Text), Agent: run.Name, Updated: head.Updated})
		if len(found) == limit {
			break
		}
	}
	return found, nil
}

// LastConversation returns the thread of a target that was used last.
func LastConversation(ctx context.Context, db journal.Store, target string) (Conversation, error) {
	found, err := Conversations(ctx, db, target, 1)
	if len(found) == 0 {
		return Conversation{}, cmp.Or(err, error(fault.New(synth.ErrNotFound, "command",
			"Begin one in `synth dev`, or with --thread ID.", "this target has no conversation to continue")))
	}
	return found[0], nil
}

// Entrypoint describes a target's entrypoint of that name, or its first for "".
func Entrypoint(ctx context.Context, target Target, name string) (synth.Spec, error) {
	specs, err := target.Entrypoints(ctx)
	var names []string
	for _, spec := range specs {
		if name == "" || name == spec.Name {
			return spec, nil
		}
		names = append(names, spec.Name)
	}
	return synth.Spec{}, cmp.Or(err, Usage("Its entrypoints are: "+strings.Join(names, ", ")+".", "the target has no entrypoint %q", name))
}

// ExpandRunIDs applies [FindRun], in place, to the arguments that a command's usage line calls RUN_ID.
func ExpandRunIDs(ctx context.Context, usage string, args []string, open func(context.Context) (journal.Store, error)) error {
	words := strings.Fields(usage)
	switch {
	case len(words) < 2 || len(args) == 0 || !strings.HasPrefix(words[1], "RUN_ID"):
		return nil
	case words[1] == "RUN_ID":
		args = args[:1]
	}
	if !slices.ContainsFunc(args, shortened.MatchString) {
		return nil
	}
	db, err := open(ctx)
	if err != nil {
		return nil //nolint:nilerr // the command opens it too, and reports this in the form that its flags ask for
	}
	for i := range args {
		if args[i], err = FindRun(ctx, db, args[i]); err != nil {
			return err
		}
	}
	return nil
}
