// Package savefile writes a file that a person owns, changing only its content.
package savefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace changes a file's content and nothing else: its mode, owner, extended
// attributes and hard links stay. It renames a finished copy over the file where that
// keeps them all. Otherwise it overwrites the file, while the copy exists beside it.
func Replace(root *os.Root, name, content string) error {
	info, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is a folder, a broken link or a device; name a regular file", name)
	case info.Mode().Perm()&0o200 == 0:
		return fmt.Errorf("%s is read-only", name)
	}
	mode := fs.FileMode(0o666)
	if info != nil {
		mode = info.Mode().Perm()
	}
	temp := filepath.Join(filepath.Dir(name), ".synth-"+rand.Text())
	file, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, content)
	alike := info == nil || LinkCount(info) == 1 && copyAttributes(root, name, info, file) == nil
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil && alike {
		err = root.Rename(temp, name)
		if err == nil {
			return nil
		}
		if info != nil { // a file that is a mount point cannot be renamed over
			err = nil
		}
	}
	if err == nil {
		file, err = root.OpenFile(name, os.O_WRONLY, 0)
	}
	if err != nil {
		return errors.Join(err, root.Remove(temp))
	}
	if err := overwrite(file, content); err != nil {
		return fmt.Errorf("%s may be partly written, and its new content is in %s: %w", name, temp, err)
	}
	return root.Remove(temp)
}

// overwrite replaces the content of a file, and closes it.
func overwrite(file *os.File, content string) error {
	_, err := io.WriteString(file, content)
	if err == nil {
		err = file.Truncate(int64(len(content)))
	}
	return errors.Join(err, file.Sync(), file.Close())
}
