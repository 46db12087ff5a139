package display

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/text/edit"
	"github.com/synth/synth/internal/text/secrets"
)

// maxComparedBytes bounds a file whose change is shown.
const maxComparedBytes = 4 << 20

// A Change is what a call would do to a file as it is on disk now. Secrets are masked in it.
type Change struct {
	// Path is absolute, and Name is relative to the tool's folder.
	Path, Name    string
	Before, After string
	Exists        bool
}

type replacement struct {
	Old string  `json:"old_string"`
	New *string `json:"new_string"`
	All bool    `json:"replace_all"`
}

type fileCall struct {
	replacement
	Path    string
	Content *string
	Edits   []replacement
}

// ChangeOf returns the change that an approval of write_file or edit_file is about, or nil
// for any other item. An error says why the change cannot be shown.
func ChangeOf(item synth.Pending) (*Change, error) {
	var call fileCall
	if item.Kind != synth.KindApproval || item.Dir == "" || json.Unmarshal(item.Args, &call) != nil || call.Path == "" {
		return nil, nil
	}
	change := &Change{Path: call.Path}
	if !filepath.IsAbs(call.Path) {
		change.Path = filepath.Join(item.Dir, call.Path)
	}
	if err := change.read(item.Dir); err != nil {
		return nil, err
	}
	after, err := call.applyTo(change)
	if err != nil {
		return nil, fmt.Errorf("the edit does not fit %s as it is now: %w", change.Name, err)
	}
	known := secrets.Of(os.Environ())
	change.Before, change.After = known.Mask(change.Before), known.Mask(after)
	return change, nil
}

// read sets Name, Exists and Before. Like the tools, it does not leave dir.
func (c *Change) read(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if c.Name, err = filepath.Rel(dir, c.Path); err != nil {
		return err
	}
	info, err := root.Stat(c.Name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular() || info.Size() > maxComparedBytes:
		return fmt.Errorf("%s exists, and is not a file of at most %d MiB", c.Name, maxComparedBytes>>20)
	}
	data, err := root.ReadFile(c.Name)
	c.Before, c.Exists = string(data), true
	if strings.Contains(c.Before, "\x00") {
		return fmt.Errorf("%s exists, and is not UTF-8 text", c.Name)
	}
	return err
}

func (call *fileCall) applyTo(file *Change) (string, error) {
	if call.Content != nil {
		return *call.Content, nil
	}
	if !file.Exists {
		return "", fs.ErrNotExist
	}
	text := file.Before
	for _, r := range append([]replacement{call.replacement}, call.Edits...) {
		if r.New == nil {
			continue
		}
		result, err := edit.Apply(text, r.Old, *r.New, r.All)
		if err != nil {
			return "", err
		}
		text = result.Content
	}
	return text, nil
}

// Diff returns the change as a unified diff.
func (c *Change) Diff() string {
	from := c.Name
	if !c.Exists {
		from = "/dev/null"
	}
	return cmp.Or(udiff.Unified(from, c.Name, c.Before, c.After), "This changes no line of "+c.Name+".")
}
