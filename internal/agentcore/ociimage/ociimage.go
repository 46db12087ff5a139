// Package ociimage builds a container image around a program, in process.
package ociimage

import (
	"archive/tar"
	"bytes"
	"cmp"
	"encoding/pem"
	"fmt"
	"io"
	"path"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	roots "golang.org/x/crypto/x509roots/fallback/bundle"

	"github.com/synth/synth/internal/host/bundle"
)

const (
	user     = 65532
	program  = "/opt/synth/program"
	certsDir = "/opt/synth/certs"
	workDir  = "/app"
)

// A Spec describes an image for Linux.
type Spec struct {
	// Base is nil for an image with nothing else.
	Base v1.Image
	Arch string
	// Program runs with Args and Env, not as root, in a folder of its own that holds Files.
	Program   []byte
	Args, Env []string
	Files     []bundle.File
	Port      int
}

// Build returns the image. The same spec gives the same digest, and the program has a
// layer of its own, so that a change to the files does not send it again.
func Build(s Spec) (v1.Image, error) {
	image, kind := cmp.Or(s.Base, empty.Image), types.DockerLayer
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	if s.Base != nil && (config.OS != "linux" || config.Architecture != s.Arch) {
		return nil, fmt.Errorf("the base is for %s/%s, not linux/%s", config.OS, config.Architecture, s.Arch)
	}
	if mediaType, _ := image.MediaType(); mediaType == types.OCIManifestSchema1 { // ConfigFile has read the manifest
		kind = types.OCILayer
	}
	config = config.DeepCopy()
	c := &config.Config
	config.OS, config.Architecture = "linux", s.Arch
	c.Entrypoint, c.Cmd, c.Healthcheck, c.WorkingDir, c.User = []string{program}, s.Args, nil, workDir, fmt.Sprint(user, ":", user)
	c.Env = append(append(c.Env, "HOME=/tmp", "SSL_CERT_DIR="+certsDir+":/etc/ssl/certs"), s.Env...)
	c.ExposedPorts = map[string]struct{}{fmt.Sprint(s.Port, "/tcp"): {}}
	if image, err = mutate.ConfigFile(image, config); err != nil {
		return nil, err
	}

	system, own := newArchive(0), newArchive(user)
	system.write(&tar.Header{Typeflag: tar.TypeDir, Name: "tmp/", Mode: 0o1777}, nil)
	system.add(bundle.File{Name: certsDir[1:] + "/roots.pem", Data: certificates()})
	system.add(bundle.File{Name: program[1:], Data: s.Program, Executable: true})
	own.addFolder(workDir[1:])
	for _, file := range s.Files {
		file.Name = path.Join(workDir[1:], file.Name)
		own.add(file)
	}
	for _, a := range []*archive{system, own} {
		layer, err := a.layer(kind)
		if err != nil {
			return nil, err
		}
		if image, err = mutate.AppendLayers(image, layer); err != nil {
			return nil, err
		}
	}
	return image, nil
}

// certificates returns Mozilla's roots, without those that it trusts only with conditions.
func certificates() (encoded []byte) {
	for root := range roots.Roots() {
		if root.Constraint == nil {
			encoded = append(encoded, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return encoded
}

// An archive is a layer being written, all of one owner. It keeps its first error.
type archive struct {
	data    bytes.Buffer
	tar     *tar.Writer
	owner   int
	folders map[string]bool
	err     error
}

func newArchive(owner int) *archive {
	a := &archive{owner: owner, folders: map[string]bool{".": true}}
	a.tar = tar.NewWriter(&a.data)
	return a
}

func (a *archive) write(header *tar.Header, data []byte) {
	header.Uid, header.Gid, header.Size = a.owner, a.owner, int64(len(data))
	if a.err = cmp.Or(a.err, a.tar.WriteHeader(header)); a.err == nil {
		_, a.err = a.tar.Write(data)
	}
}

func (a *archive) addFolder(name string) {
	if !a.folders[name] {
		a.folders[name] = true
		a.addFolder(path.Dir(name))
		a.write(&tar.Header{Typeflag: tar.TypeDir, Name: name + "/", Mode: 0o755}, nil)
	}
}

func (a *archive) add(file bundle.File) {
	a.addFolder(path.Dir(file.Name))
	a.write(&tar.Header{Name: file.Name, Mode: map[bool]int64{false: 0o644, true: 0o755}[file.Executable]}, file.Data)
}

func (a *archive) layer(kind types.MediaType) (v1.Layer, error) {
	if err := cmp.Or(a.err, a.tar.Close()); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(a.data.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(kind), tarball.WithCompressedCaching)
}
