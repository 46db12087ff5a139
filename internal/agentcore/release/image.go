package release

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/ociimage"
	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/command/program"
	"github.com/synth/synth/internal/host/bundle"
)

// findProgram checks that the image's program is there, or can be built.
func (r *release) findProgram(ctx context.Context) (_ string, err error) {
	cure := "Or pass --binary, with a synth built by CGO_ENABLED=0 GOOS=linux GOARCH=" + r.Arch + " go build ./cmd/synth."
	if r.InGo && r.Binary != "" {
		return "", console.Usage("Leave it out.", "--binary is for an agent file, and a Go program is its own")
	}
	if r.Binary != "" {
		if r.program, err = os.ReadFile(r.Binary); err != nil {
			return "", console.Usage("Check the path.", "%v", err)
		}
		return r.Binary + ", for linux/" + r.Arch, r.checkProgram(r.Binary, strings.Replace(cure, "Or pass", "Pass", 1))
	}
	if _, err := os.Stat(filepath.Join(r.Dir, bundle.ProgramName)); err == nil && r.InGo {
		return "the bundle holds its program", nil
	}
	toolchain, err := exec.LookPath("go")
	switch {
	case err != nil && r.InGo:
		return "", console.Usage("Install it from https://go.dev/dl.", "there is no Go toolchain on PATH")
	case err != nil:
		return "", console.Usage("Install Go from https://go.dev/dl. "+cure, "there is no Go toolchain to build synth for linux/%s", r.Arch)
	case r.InGo:
		return toolchain, nil
	}
	if r.source, err = r.Source(ctx); err == nil {
		_, err = os.Stat(filepath.Join(r.source, "cmd", "synth"))
	}
	if err != nil {
		return "", console.Usage("Set SYNTH_SOURCE to a clone of Synth. "+cure, "synth cannot be built for linux/%s: %v", r.Arch, err)
	}
	return toolchain + ", and Synth's source in " + r.source, nil
}

// checkProgram finds what would otherwise show only as a runtime that does not answer.
func (r *release) checkProgram(what, cure string) error {
	links := func(function string) bool { return bytes.Contains(r.program, []byte("/deploy/agentcore."+function)) }
	file, err := elf.NewFile(bytes.NewReader(r.program))
	switch {
	case err != nil || file.Machine != map[string]elf.Machine{"arm64": elf.EM_AARCH64, "amd64": elf.EM_X86_64}[r.Arch]:
		return console.Usage(cure, "%s is not a program for linux/%s", what, r.Arch)
	case r.Base == "" && slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }):
		return console.Usage(cure, "%s needs a C library, and the image has no base", what)
	case !links("Serve") && r.InGo:
		return console.Usage("Set app.Config.Runtime to agentcore.Serve.", "%s cannot be a runtime", what)
	case !links("Serve"):
		return console.Usage(cure, "%s is not a synth that can be a runtime", what)
	case !links("LoadSecrets") && len(r.settings.Secrets) > 0:
		return console.Usage("Call agentcore.LoadSecrets at the start of main.", "%s would not load the secrets in %s", what, settings.File)
	}
	return nil
}

func (r *release) pack(ctx context.Context) (_ string, err error) {
	var data []byte
	if r.manifest, data, err = r.Pack(ctx); err != nil {
		return "", err
	}
	if r.files, err = bundle.Files(data); err != nil {
		return "", err
	}
	output, _ := filepath.Abs(r.Output) // the project's folder was found the same way
	r.files = slices.DeleteFunc(r.files, func(f bundle.File) bool {
		if f.Name == bundle.ProgramName {
			r.program = f.Data
			return true
		}
		// The settings may hold values that are withheld, and the runtime gets the rest as variables.
		return f.Name == settings.File || filepath.Join(r.Dir, f.Name) == output || r.Binary != "" && bytes.Equal(f.Data, r.program)
	})
	if r.InGo {
		err = r.checkProgram("the program", "Package it with --arch "+r.Arch+".")
	}
	return fmt.Sprint(r.manifest.Name, " ", r.manifest.Version), err
}

func (r *release) buildImage(ctx context.Context) (_ string, err error) {
	const maxBytes = 2 << 30
	if r.program == nil {
		r.Say(console.Dim, "     Building synth for linux/%s, which takes minutes the first time.", r.Arch)
		if r.program, err = r.buildSynth(ctx); err != nil {
			return "", err
		}
	}
	spec := ociimage.Spec{
		Arch: r.Arch, Program: r.program, Files: r.files, Port: 8080,
		Args: []string{bundle.RuntimeCommand}, Env: []string{settings.AddrVar + "=0.0.0.0:8080"},
	}
	if r.Base != "" {
		if spec.Base, err = r.pullBase(ctx); err != nil {
			return "", console.Usage("Check its name, and that `docker login` or `podman login` has let you read it.", "the base image %s: %v", r.Base, err)
		}
	}
	if r.image, err = ociimage.Build(spec); err != nil {
		return "", console.Usage("Choose a base_image that has linux/"+r.Arch+".", "%v", err)
	}
	manifest, err := r.image.Manifest()
	if err != nil {
		return "", err
	}
	var size int64
	for _, layer := range manifest.Layers {
		size += layer.Size
	}
	if size > maxBytes {
		return "", fault.New(synth.ErrLimit, "agentcore", "Choose a smaller base, or list files in .synthignore.",
			"the image has %d MiB, and AgentCore takes 2 GiB", size>>20)
	}
	detail := fmt.Sprintf("linux/%s, %d MiB", r.Arch, size>>20+1)
	if r.Output == "" {
		return detail, nil
	}
	tag, err := name.NewTag("localhost/" + r.repository())
	if err != nil {
		return "", err
	}
	return detail + ", as " + "localhost/" + r.repository(), tarball.WriteToFile(r.Output, tag, r.image)
}

func (r *release) buildSynth(ctx context.Context) ([]byte, error) {
	dir, err := os.MkdirTemp("", "synth-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is a temporary folder
	path := filepath.Join(dir, "synth")
	if err := program.Compile(ctx, filepath.Join(r.source, "cmd", "synth"), path, "GOOS=linux", "GOARCH="+r.Arch, "CGO_ENABLED=0"); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func (r *release) pullBase(ctx context.Context) (v1.Image, error) {
	ref, err := name.ParseReference(r.Base)
	if err != nil {
		return nil, err
	}
	login := remote.WithAuthFromKeychain(authn.DefaultKeychain)
	if host := ref.Context().RegistryStr(); strings.HasSuffix(host, ".dkr.ecr."+r.aws.Region+".amazonaws.com") {
		if login, err = r.registryLogin(ctx); err != nil {
			return nil, err
		}
	}
	return remote.Image(ref, login, remote.WithContext(ctx), remote.WithPlatform(v1.Platform{OS: "linux", Architecture: r.Arch}))
}

func (r *release) repository() string {
	return "synth/" + strings.Join(strings.FieldsFunc(strings.ToLower(r.Name), func(c rune) bool { return c == '_' }), "_")
}

func (r *release) registryLogin(ctx context.Context) (remote.Option, error) {
	var out struct {
		AuthorizationData []struct{ AuthorizationToken string }
	}
	if err := r.callECR(ctx, "GetAuthorizationToken", struct{}{}, &out); err != nil {
		return nil, r.aws.Explain("signing in to ECR", err)
	}
	for _, data := range out.AuthorizationData {
		token, _ := base64.StdEncoding.DecodeString(data.AuthorizationToken) // a damaged one has no colon
		if user, password, ok := strings.Cut(string(token), ":"); ok {
			return remote.WithAuth(&authn.Basic{Username: user, Password: password}), nil
		}
	}
	return nil, fault.New("auth", "agentcore", "Try again.", "ECR gave no token")
}

func (r *release) callECR(ctx context.Context, operation string, body, reply any) error {
	return r.aws.Call(ctx, account.Request{Service: account.ECR, Operation: operation, Body: body}, reply)
}

// ensureRepository returns a repository's address, and creates the repository if there is none.
func (r *release) ensureRepository(ctx context.Context, name string) (string, error) {
	type repository struct{ RepositoryURI string }
	var found struct{ Repositories []repository }
	err := r.callECR(ctx, "DescribeRepositories", map[string]any{"repositoryNames": []string{name}}, &found)
	if len(found.Repositories) > 0 {
		return found.Repositories[0].RepositoryURI, err
	}
	if err != nil && account.Code(err) != "RepositoryNotFoundException" {
		return "", err
	}
	var made struct{ Repository repository }
	err = r.callECR(ctx, "CreateRepository", map[string]any{"repositoryName": name}, &made)
	return made.Repository.RepositoryURI, err
}

// push sends ECR the layers that it lacks, and returns the image's address.
func (r *release) push(ctx context.Context) (string, error) {
	repository := r.repository()
	address, err := r.ensureRepository(ctx, repository)
	if err != nil {
		return "", r.aws.Explain("making the repository "+repository, err)
	}
	login, err := r.registryLogin(ctx)
	if err != nil {
		return "", err
	}
	digest, err := r.image.Digest()
	if err != nil {
		return "", err
	}
	tag, err := name.NewTag(address + ":" + digest.Hex[:16])
	if err == nil {
		err = remote.Write(tag, r.image, login, remote.WithContext(ctx))
	}
	return tag.String(), r.aws.Explain("pushing the image", err)
}
