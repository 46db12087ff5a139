package erase

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
)

// This file finds memory by the names of its spaces: "notes/" or "data/" and a scope, after
// "bundle/NAME/" for a deployed bundle.

// clearedSpace has a key for each space of notes that has been cleared.
const clearedSpace = "notes-cleared"

// splitSpace returns what a space of a bundle begins with, the first part of the rest, and the scope after that.
func splitSpace(name string) (bundle, part, scope string) {
	if rest, ok := strings.CutPrefix(name, "bundle/"); ok {
		own, _, _ := strings.Cut(rest, "/")
		bundle = "bundle/" + own + "/"
	}
	part, scope, _ = strings.Cut(strings.TrimPrefix(name, bundle), "/")
	return bundle, part, scope
}

// owns reports whether a scope of memory is the person's, or that of one of their threads.
func (who Who) owns(scope string, threads []string) bool {
	if thread, ok := strings.CutPrefix(scope, "thread/"); ok {
		if _, found := slices.BinarySearch(threads, thread); found {
			return true
		}
	}
	if slices.Contains(who.Scopes, scope) {
		return true
	}
	if who.Label != "user" {
		return false
	}
	if rest, ok := strings.CutPrefix(scope, "caller/"); ok {
		_, user, _ := strings.Cut(rest, "/")
		return user == who.Value
	}
	return scope == memory.ByUser(synth.RunInfo{Labels: map[string]string{"user": who.Value}})
}

func (e *erasure) eraseMemory(ctx context.Context, inventory journal.Inventory, who Who, threads []string) error {
	var owned []journal.Space
	for _, prefix := range []string{"notes", "data/", "bundle/"} {
		spaces, err := inventory.Spaces(ctx, prefix)
		if err != nil {
			return err
		}
		for _, space := range spaces {
			switch _, part, scope := splitSpace(space.Name); {
			case (part == "notes" || part == "data") && who.owns(scope, threads):
				owned = append(owned, space)
			case part == clearedSpace:
				if err := e.forgetClearings(ctx, space.Name, who, threads); err != nil {
					return err
				}
			}
		}
	}
	return e.removeSpaces(ctx, inventory, owned)
}

// forgetClearings removes the marks of cleared scopes, whose keys name the person.
func (e *erasure) forgetClearings(ctx context.Context, space string, who Who, threads []string) error {
	marks, err := e.store.Scan(ctx, space, "", 0)
	for _, mark := range marks {
		if _, _, scope := splitSpace(mark.Key); who.owns(scope, threads) {
			err = errors.Join(err, e.store.Remove(ctx, space, mark.Key))
		}
	}
	return err
}

func (e *erasure) removeSpaces(ctx context.Context, inventory journal.Inventory, spaces []journal.Space) error {
	return each(spaces, func(space journal.Space) error {
		_, part, _ := splitSpace(space.Name)
		forgotten := 0
		if part == "notes" && space.Kind == journal.ValueSpace { // a note that was forgotten leaves an empty slot
			slots, err := inventory.ReadSpace(ctx, space, "", 0)
			if err != nil {
				return err
			}
			forgotten = len(slices.DeleteFunc(slots, func(slot journal.Item) bool { return len(slot.Value) > 0 }))
		}
		removed, err := inventory.RemoveSpace(ctx, space)
		e.count(func(r *Report) {
			switch part {
			case "notes":
				r.Notes += max(removed-forgotten, 0)
			case "data":
				r.Data += removed
			default:
				r.Other += removed
			}
		})
		return err
	})
}
