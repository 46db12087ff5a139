package knowledge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/text/secrets"
	"github.com/synth/synth/journal"
)

// This file finds the documents of a folder.

const (
	maxFiles     = 200_000
	maxFileBytes = 100 << 20
	tenantMark   = "{tenant}"
	// defaultTenant is the folder of the tenant that has no name.
	defaultTenant = "default"
)

// A file is a document that a sync has found.
type file struct {
	name     string
	size     int64
	modified int64
	// problem says why it cannot be opened.
	problem string
}

// openFiles returns the documents' file system, or nil for a tenant that has no folder.
func (x *index) openFiles() (_ fs.FS, release func(), _ error) {
	if x.FS != nil {
		return x.FS, func() {}, nil
	}
	before, _, perTenant := strings.Cut(x.Folder, tenantMark)
	tenant := journal.TenantOf(x.store)
	if perTenant && (strings.HasPrefix(tenant, ".") || strings.ContainsAny(tenant, `\:`) || strings.EqualFold(tenant, defaultTenant)) {
		return nil, nil, fault.New(fault.Config, "knowledge", "Give the tenant another name.", "the tenant %q cannot have a folder of its own", tenant)
	}
	root, err := os.OpenRoot(strings.ReplaceAll(x.Folder, tenantMark, cmp.Or(tenant, defaultTenant)))
	if perTenant && errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(before + "x")); err == nil {
			return nil, func() {}, nil
		}
	}
	if err != nil {
		return nil, nil, cannotList(err)
	}
	return root.FS(), func() { _ = root.Close() }, nil // it was only read
}

func cannotList(err error) error {
	return fault.New(fault.Config, "knowledge", "Check the path. The index is unchanged.", "the folder of documents cannot be read: %s", reasonOf(err))
}

// reasonOf returns an error's message without the path that it may repeat.
func reasonOf(err error) string {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return err.Error()
}

// list returns the documents, and counts the files of other types. A folder that cannot be listed is a file with a problem.
func (x *index) list(ctx context.Context, fsys fs.FS) (files []file, ignored int, _ error) {
	if fsys == nil {
		return nil, 0, nil
	}
	err := fs.WalkDir(fsys, ".", func(name string, found fs.DirEntry, err error) error {
		base := path.Base(name)
		isHidden := strings.HasPrefix(base, ".") || strings.HasPrefix(base, "~$") || base == "node_modules" || base == "__MACOSX"
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case name == "." && err != nil:
			return cannotList(err)
		case name == ".":
		case isHidden && found.IsDir():
			return fs.SkipDir
		case isHidden:
		case err != nil:
			files = append(files, file{name: name + "/", problem: reasonOf(err)})
		case found.IsDir():
		case len(files) == maxFiles:
			return fault.New(fault.Limit, "knowledge", "Split the folder.", "a knowledge base holds at most %d files", maxFiles)
		case x.readerOf(name) != nil && !secrets.IsFile(name):
			files = append(files, describe(fsys, name, found))
		case found.Type() == fs.ModeSymlink && path.Ext(name) == "":
			files = append(files, file{name: name, problem: "a link to a folder is not followed"})
		default:
			ignored++
		}
		return nil
	})
	return files, ignored, err
}

func describe(fsys fs.FS, name string, found fs.DirEntry) file {
	if !utf8.ValidString(name) {
		return file{name: strings.ToValidUTF8(name, "\uFFFD"), problem: "its name is not UTF-8; rename it"}
	}
	info, err := found.Info()
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		info, err = fs.Stat(fsys, name)
	}
	if err != nil {
		return file{name: name, problem: reasonOf(err)}
	}
	f := file{name: name, size: info.Size()}
	switch {
	case !info.Mode().IsRegular():
		f.problem = "it is not a plain file"
	case f.size > maxFileBytes:
		f.problem = errTooLarge.Error()
	case !info.ModTime().IsZero():
		f.modified = info.ModTime().UnixNano()
	}
	return f
}

var errTooLarge = fmt.Errorf("it is larger than %d MB; split it", maxFileBytes>>20)

func readFile(fsys fs.FS, name string) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, errTooLarge
	}
	return data, err
}
