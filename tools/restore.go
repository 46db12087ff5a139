package tools

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/text/savefile"
	"github.com/synth/synth/internal/text/secrets"
)

// This file lets write_file and edit_file be undone.

// maxKeptBytes bounds what one write adds to the journal so that it can be undone.
const maxKeptBytes = 4 << 20

// A restoration says how to get a file's earlier content from the content that a call wrote.
type restoration struct {
	// Before and After are the SHA-256 of the two contents. Before is empty if the call made the file.
	Before string `json:"before,omitempty"`
	After  string `json:"after"`
	// The earlier content is the first Head bytes of the later one, then Middle, then its last Tail bytes.
	Head   int    `json:"head,omitempty"`
	Middle []byte `json:"middle,omitempty"`
	Tail   int    `json:"tail,omitempty"`
	// Folders counts the folders above the file that the call made.
	Folders int `json:"folders,omitempty"`
	// Lost says why the earlier content was not kept, if it was not.
	Lost string `json:"lost,omitempty"`
}

func sumOf(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

// restorationOfFile returns the restoration for a file that is about to get new content.
func restorationOfFile(ctx context.Context, root *os.Root, name, after string) restoration {
	before, err := readWhole(root, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return restoration{After: sumOf(after), Folders: missingFolders(root, name)}
	case err != nil:
		return restoration{After: sumOf(after), Lost: err.Error()}
	case before == after && synth.Info(ctx).Attempt > 1:
		return restoration{After: sumOf(after), Lost: "an attempt that was cut off had already replaced it"}
	}
	return restorationOf(ctx, before, after)
}

// restorationOf keeps only the lines that differ, so that many small edits of a large file stay small.
func restorationOf(ctx context.Context, before, after string) restoration {
	shorter := min(len(before), len(after))
	head := 0
	for head < shorter && before[head] == after[head] {
		head++
	}
	head = strings.LastIndexByte(before[:head], '\n') + 1
	tail := 0
	for tail < shorter-head && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	_, wholeLines, _ := strings.Cut(before[len(before)-tail:], "\n")
	tail = len(wholeLines)

	r := restoration{Before: sumOf(before), After: sumOf(after)}
	middle := before[head : len(before)-tail]
	if len(middle) > maxKeptBytes {
		r.Lost = fmt.Sprintf("more than %d MiB of it was replaced", maxKeptBytes>>20)
	} else if secret := secrets.Known(ctx).Find(middle); secret != "" {
		r.Lost = "the lines that were replaced held the value of " + secret
	} else {
		r.Head, r.Middle, r.Tail = head, []byte(middle), tail
	}
	return r
}

func missingFolders(root *os.Root, name string) (count int) {
	for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) {
		if _, err := root.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		count++
	}
	return count
}

// readWhole returns the bytes of a file that is small enough to edit.
func readWhole(root *os.Root, name string) (string, error) {
	file, _, err := openRegular(root, name)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxEditedFile+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	if len(data) > maxEditedFile {
		return "", fmt.Errorf("%s is over 32 MB, which is too large to edit", name)
	}
	return string(data), nil
}

// undo returns the Undo of a tool that writes the file at its argument path.
func (w workspace) undo(tool string) func(context.Context, synth.FinishedCall) error {
	return func(ctx context.Context, call synth.FinishedCall) error {
		var a struct{ Path string }
		if err := json.Unmarshal(call.Args, &a); err != nil {
			return err
		}
		var r restoration
		if json.Unmarshal(call.Kept, &r) != nil {
			r.Lost = "the call was settled by hand, or recorded without it"
		}
		if r.Lost != "" {
			return fmt.Errorf("the earlier content of %s was not kept: %s", a.Path, r.Lost)
		}
		root, name, err := w.newGate(ctx, tool, call.Args).open(writes, a.Path)
		if err != nil {
			return err
		}
		defer root.Close()
		writing.Lock()
		defer writing.Unlock()
		return r.apply(root, name)
	}
}

// apply restores a file, unless it has changed since the call wrote it. One that is already restored is left alone.
func (r restoration) apply(root *os.Root, name string) error {
	content, err := readWhole(root, name)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return err
	}
	sum := ""
	if !missing {
		sum = sumOf(content)
	}
	switch {
	case sum == r.Before:
		return nil
	case sum != r.After:
		return fmt.Errorf("%s has changed since the run wrote it, so it was left as it is", name)
	case r.Before == "":
		return r.remove(root, name)
	case min(r.Head, r.Tail) < 0 || r.Head > len(content)-r.Tail:
		return fmt.Errorf("the record of the earlier content of %s is damaged", name)
	}
	return savefile.Replace(root, name, content[:r.Head]+string(r.Middle)+content[len(content)-r.Tail:])
}

// remove deletes a file that the call made, and the folders that it made if they are empty.
func (r restoration) remove(root *os.Root, name string) error {
	if err := root.Remove(name); err != nil {
		return err
	}
	for range r.Folders {
		name = filepath.Dir(name)
		if name == "." || root.Remove(name) != nil {
			break
		}
	}
	return nil
}
