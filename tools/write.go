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
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/text/edit"
	"github.com/synth/synth/internal/text/savefile"
	"github.com/synth/synth/internal/text/secrets"
)

const maxEditedFile = 32 << 20

// writing keeps two runs in one process from losing each other's edits.
var writing sync.Mutex

type writeArgs struct {
	Path    string `json:"path" jsonschema:"path of the file"`
	Content string `json:"content" jsonschema:"the whole new content"`
}

type editArgs struct {
	Path       string       `json:"path" jsonschema:"path of the file"`
	OldString  string       `json:"old_string,omitempty" jsonschema:"text to replace, copied from the file without line numbers, and long enough to be unique"`
	NewString  *string      `json:"new_string,omitempty" jsonschema:"text to put in its place"`
	ReplaceAll bool         `json:"replace_all,omitempty" jsonschema:"replace every exact occurrence"`
	Edits      []singleEdit `json:"edits,omitempty" jsonschema:"further edits, made in order; if one fails, none is written"`
}

type singleEdit struct {
	OldString  string `json:"old_string" jsonschema:"text to replace"`
	NewString  string `json:"new_string" jsonschema:"text to put in its place"`
	ReplaceAll bool   `json:"replace_all,omitempty" jsonschema:"replace every exact occurrence"`
}

// A receipt is recorded with each write, so that a resumed run can tell what
// has changed since.
type receipt struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

func writesFiles(tool string) bool { return tool == "write_file" || tool == "edit_file" }

func writeFileTool(k Kit) synth.Tool {
	tool := synth.NewTool("write_file", "Create a file, with its folders, or replace all of one.",
		k.workspace().write, synth.Idempotent)
	tool.Undo = k.workspace().undo(tool.Name)
	tool.Dir = k.workspace().join(".")
	return tool
}

func editFileTool(k Kit) synth.Tool {
	tool := synth.NewTool("edit_file", "Replace old_string with new_string in a file, and show the diff.",
		k.workspace().edit, synth.Write)
	tool.Undo = k.workspace().undo(tool.Name)
	tool.Dir = k.workspace().join(".")
	return tool
}

func (w workspace) write(ctx context.Context, a writeArgs) (synth.Value, error) {
	root, name, err := w.newGate(ctx, "write_file", a).open(writes, a.Path)
	if err != nil {
		return synth.Value{}, err
	}
	defer root.Close()
	writing.Lock()
	defer writing.Unlock()
	if strings.Contains(a.Content, secrets.MarkerPrefix) {
		before, _ := readForEdit(root, name) // a file that cannot be edited was not shown as text
		if err := checkMarkers(ctx, name, before, a.Content); err != nil {
			return synth.Value{}, err
		}
	}
	if err := synth.KeepForUndo(ctx, restorationOfFile(ctx, root, name, a.Content)); err != nil {
		return synth.Value{}, err
	}
	if err := savefile.Replace(root, name, a.Content); err != nil {
		return synth.Value{}, err
	}
	return written(name, a.Content, fmt.Sprintf("Wrote %d bytes to %s.", len(a.Content), name))
}

func (w workspace) edit(ctx context.Context, a editArgs) (synth.Value, error) {
	edits := a.Edits
	if a.OldString != "" || a.NewString != nil || len(edits) == 0 {
		if a.NewString == nil {
			return synth.Value{}, errors.New("new_string is missing; give an empty one to delete the text")
		}
		edits = append([]singleEdit{{a.OldString, *a.NewString, a.ReplaceAll}}, edits...)
	}
	root, name, err := w.newGate(ctx, "edit_file", a).open(reads|writes, a.Path)
	if err != nil {
		return synth.Value{}, err
	}
	defer root.Close()
	writing.Lock()
	defer writing.Unlock()
	before, err := readForEdit(root, name)
	if err != nil {
		return synth.Value{}, err
	}

	after := before
	var notes strings.Builder
	for i, e := range edits {
		result, err := edit.Apply(after, e.OldString, e.NewString, e.ReplaceAll)
		if err != nil {
			if masked := checkMarkers(ctx, name, "", e.OldString); masked != nil {
				return synth.Value{}, masked
			}
		}
		if err != nil && len(edits) > 1 {
			err = fmt.Errorf("edit %d of %d: %w", i+1, len(edits), err)
		}
		if err != nil {
			return synth.Value{}, fmt.Errorf("%s is unchanged: %w", name, err)
		}
		after = result.Content
		if result.Strategy != edit.Exact {
			fmt.Fprintf(&notes, "Replaced %d (%s).\n", result.Count, result.Strategy)
		}
	}
	if err := checkMarkers(ctx, name, before, after); err != nil {
		return synth.Value{}, err
	}
	if err := synth.KeepForUndo(ctx, restorationOf(ctx, before, after)); err != nil {
		return synth.Value{}, err
	}
	if err := savefile.Replace(root, name, after); err != nil {
		return synth.Value{}, err
	}
	label := filepath.ToSlash(name)
	diff := udiff.Unified("a/"+label, "b/"+label, before, after)
	if diff == "" {
		diff = "The edits left the file as it was."
	}
	return written(name, after, notes.String()+strings.ToValidUTF8(diff, "\uFFFD"))
}

func readForEdit(root *os.Root, name string) (string, error) {
	text, err := readWhole(root, name)
	if strings.Contains(text, "\x00") {
		return "", fmt.Errorf("%s is binary or UTF-16, and only UTF-8 text can be edited", name)
	}
	return text, err
}

// checkMarkers refuses a write of the marker that the model saw in a secret's place.
func checkMarkers(ctx context.Context, name, before, after string) error {
	if secret := secrets.Known(ctx).NewlyMarked(before, after); secret != "" {
		return fmt.Errorf("%s is unchanged: the value of %s was masked when you read it, and the mask is not that value; "+
			"quote and edit only the text on either side of it, or have the program read the variable", name, secret)
	}
	return nil
}

func written(name, content, text string) (synth.Value, error) {
	data, err := json.Marshal(receipt{filepath.ToSlash(name), sumOf(content)})
	return synth.Value{Text: text, JSON: data}, err
}

// brief names the files that no longer hold what the run last wrote to them.
func (w workspace) brief(_ context.Context, b synth.Briefing) (string, error) {
	sums := map[string]string{}
	for _, call := range b.Calls {
		var r receipt
		if writesFiles(call.Name) && json.Unmarshal(call.Output, &r) == nil && r.SHA256 != "" {
			sums[r.Path] = r.SHA256
		}
	}
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		switch sum, err := w.checksum(name); {
		case errors.Is(err, fs.ErrNotExist):
			changed = append(changed, name+" (deleted)")
		case sum != sums[name]:
			changed = append(changed, name)
		}
	}
	if len(changed) == 0 {
		return "", nil
	}
	return "These files have changed since you last wrote them. Read them again before you rely on them:\n- " +
		strings.Join(changed, "\n- "), nil
}

func (w workspace) checksum(name string) (string, error) {
	root, name, err := w.open(name)
	if err != nil {
		return "", err
	}
	defer root.Close()
	file, _, err := openRegular(root, name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
