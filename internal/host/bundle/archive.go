package bundle

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/text/utf8text"
)

const maxManifest = 16 << 20

// Pack returns a bundle. The same manifest and files give the same bytes.
func Pack(m *Manifest, files []File) ([]byte, error) {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for _, file := range append([]File{{Name: ManifestName, Data: m.JSON()}}, files...) {
		header := &tar.Header{Name: file.Name, Size: int64(len(file.Data)), Mode: 0o644}
		if file.Executable {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(file.Data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), zipped.Close())
	return packed.Bytes(), err
}

// walk passes on each file of a bundle, which holds only plain files with local names.
func walk(data []byte, visit func(*tar.Header, io.Reader) error) error {
	damaged := func(err error) error {
		return fault.New(fault.Config, "bundle", "Make it with `synth package`.",
			"this is not a bundle: %v", err)
	}
	zipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return damaged(err)
	}
	archive := tar.NewReader(zipped)
	for count, size := 0, int64(0); ; count++ {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			if _, err = io.CopyN(io.Discard, zipped, 1<<20); errors.Is(err, io.EOF) { // the checksum comes last
				return nil
			}
		}
		if err != nil || header == nil {
			return damaged(err)
		}
		if size += min(header.Size, maxUnpacked+1); size > maxUnpacked || count > maxFiles {
			return tooMuch()
		}
		if header.Typeflag == tar.TypeDir {
			continue
		}
		if header.Typeflag != tar.TypeReg || !filepath.IsLocal(header.Name) {
			return fault.New(fault.Config, "bundle", "Make it with `synth package`.",
				"%.100q is not a plain file within the bundle", header.Name)
		}
		header.Name = path.Clean(header.Name)
		if err := visit(header, archive); err != nil {
			return err
		}
	}
}

// Read checks a whole bundle, and returns its manifest.
func Read(data []byte) (*Manifest, error) {
	var m *Manifest
	names := map[string]bool{}
	err := walk(data, func(header *tar.Header, content io.Reader) error {
		if names[header.Name] = true; header.Name != ManifestName {
			return nil
		}
		if err := json.NewDecoder(io.LimitReader(content, maxManifest)).Decode(&m); err != nil {
			return fault.New(fault.Config, "bundle", "Make it with `synth package`.", "the manifest cannot be read: %v", err)
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case m == nil || !names[m.Target]:
		return nil, fault.New(fault.Config, "bundle", "Make it with `synth package`.", "the bundle lacks its manifest or its target")
	}
	return m, m.Check()
}

// Files returns a bundle's files, the manifest among them.
func Files(data []byte) (files []File, _ error) {
	err := walk(data, func(header *tar.Header, content io.Reader) error {
		data, err := io.ReadAll(content)
		files = append(files, File{header.Name, data, header.Mode&0o100 != 0})
		return err
	})
	return files, err
}

// Unpack writes a bundle's files into a folder.
func Unpack(data []byte, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return walk(data, func(header *tar.Header, content io.Reader) error {
		if err := root.MkdirAll(path.Dir(header.Name), 0o755); err != nil {
			return err
		}
		file, err := root.OpenFile(header.Name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, os.FileMode(header.Mode)&0o111|0o644)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	})
}

// Unpacked reads the manifest in a folder.
func Unpacked(dir string) (*Manifest, error) {
	data, err := os.ReadFile(filepath.Join(dir, ManifestName))
	if err != nil {
		return nil, err
	}
	m := new(Manifest)
	if err := json.Unmarshal(utf8text.Bytes(data), m); err != nil {
		return nil, fault.New(fault.Config, "bundle", "Mend it, or delete it to have it made afresh.",
			"%s cannot be read: %v", ManifestName, err)
	}
	return m, nil
}
