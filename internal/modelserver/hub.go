package modelserver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/synth/synth/llm"
)

const stallTimeout = 2 * time.Minute

var hubName = regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)(?:/((?:\w[\w.-]*/)*\w[\w.-]*\.gguf))?$`)

type hubFile struct {
	Type, Path string
	Size       int64
	LFS        struct{ OID string }
}

// fetch returns the path of a GGUF file or of a folder of safetensors. Weights
// that were fetched once need no network.
func (c Config) fetch(ctx context.Context) (string, error) {
	if _, err := os.Stat(c.Weights); err == nil {
		return filepath.Abs(c.Weights)
	}
	name := hubName.FindStringSubmatch(c.Weights)
	if name == nil || strings.HasSuffix(name[1], ".gguf") {
		return "", fail(fmt.Sprintf("%q is neither a file, a folder nor a name on Hugging Face", c.Weights),
			"Give a path, owner/repository, or owner/repository/file.gguf.")
	}
	repo, file := name[1], name[2]
	dir := filepath.Join(c.Dir, filepath.FromSlash(repo))
	// The marker is written last, and names what to load.
	marker := filepath.Join(dir, ".complete-"+path.Base("/all"+file))
	unlock, err := c.lock(ctx, dir)
	if err != nil {
		return "", err
	}
	defer unlock()
	if entry, err := os.ReadFile(marker); err == nil && len(entry) > 0 {
		if target := filepath.Join(dir, string(entry)); exists(target) {
			return target, nil
		}
	}
	files, entry, err := listWeights(ctx, repo, file)
	if err != nil {
		return "", err
	}
	for _, f := range files {
		if err := c.download(ctx, repo, f, filepath.Join(dir, f.Path)); err != nil {
			return "", err
		}
	}
	return filepath.Join(dir, entry), os.WriteFile(marker, []byte(entry), 0o644)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// lock keeps two processes from making the same thing in the cache.
func (c Config) lock(ctx context.Context, dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fail(err.Error(), "Set SYNTH_MODELS to a folder that can be written.")
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// listWeights returns the files to download, and the path to load among them.
func listWeights(ctx context.Context, repo, file string) (files []hubFile, entry string, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	resp, err := hubGet(ctx, repo, "/api/models/"+repo+"/tree/main?recursive=true", 0)
	if err != nil {
		return nil, "", err
	}
	defer resp.Body.Close()
	var all []hubFile
	if err := json.NewDecoder(io.LimitReader(resp.Body, 16<<20)).Decode(&all); err != nil {
		return nil, "", unreachable(repo, err)
	}
	var ggufs []string
	safetensors := false
	for _, f := range all {
		if f.Type != "file" || !filepath.IsLocal(f.Path) {
			continue
		}
		if f.Path == file {
			return []hubFile{f}, file, nil
		}
		if path.Ext(f.Path) == ".gguf" {
			ggufs = append(ggufs, f.Path)
		}
		if partOfModel(f.Path) {
			files = append(files, f)
			safetensors = safetensors || path.Ext(f.Path) == ".safetensors"
		}
	}
	switch {
	case file == "" && safetensors:
		return files, ".", nil
	case file == "" && len(ggufs) == 1:
		return all[slices.IndexFunc(all, func(f hubFile) bool { return f.Path == ggufs[0] }):][:1], ggufs[0], nil
	case len(ggufs) == 0:
		return nil, "", fail(repo+" has no such GGUF or safetensors weights", "Check the name on Hugging Face.")
	}
	return nil, "", fail("name one of the GGUF files of "+repo+": "+strings.Join(ggufs, ", "), "Write it as "+repo+"/"+ggufs[0]+".")
}

// partOfModel leaves out code, pickles and exports in other formats.
func partOfModel(name string) bool {
	return (path.Dir(name) == "." || name == "1_Pooling/config.json") &&
		slices.Contains([]string{".safetensors", ".json", ".model", ".jinja", ".txt"}, path.Ext(name))
}

func hubGet(ctx context.Context, repo, route string, from int64) (*http.Response, error) {
	hub := strings.TrimSuffix(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, hub+route, nil)
	if err != nil {
		return nil, err
	}
	if token := strings.TrimSpace(os.Getenv("HF_TOKEN")); token != "" && req.URL.Scheme == "https" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	if from > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, unreachable(repo, err)
	}
	if resp.StatusCode == http.StatusOK || resp.StatusCode == http.StatusPartialContent {
		return resp, nil
	}
	_ = resp.Body.Close()
	if resp.StatusCode >= http.StatusInternalServerError || resp.StatusCode == http.StatusTooManyRequests {
		return nil, unreachable(repo, errors.New(resp.Status))
	}
	refused := fail(repo+" cannot be downloaded: "+resp.Status, "Check the name. A gated model needs HF_TOKEN.")
	refused.Kind = llm.ErrNotFound
	return nil, refused
}

func unreachable(repo string, err error) error {
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	failure := fail(fmt.Sprintf("downloading %s failed: %v", repo, err), "Check the network and the disk, and try again: the download goes on where it stopped.")
	failure.Kind, failure.Retry = llm.ErrConnection, true
	return failure
}

// download resumes a partial file, and checks it before it takes its name.
func (c Config) download(ctx context.Context, repo string, f hubFile, target string) error {
	if info, err := os.Stat(target); err == nil && info.Size() == f.Size {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	partial, err := os.OpenFile(target+".partial", os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer partial.Close()
	have, err := partial.Seek(0, io.SeekEnd)
	if err == nil && have < f.Size {
		have, err = c.receive(ctx, repo, f, partial, have)
	}
	if err := cmp.Or(err, partial.Close()); err != nil {
		return err
	}
	sum, err := digest(partial.Name())
	if err != nil {
		return err
	}
	if have != f.Size || f.LFS.OID != "" && sum != f.LFS.OID {
		return errors.Join(unreachable(repo, errors.New(f.Path+" does not match its size and checksum")), os.Remove(partial.Name()))
	}
	return os.Rename(partial.Name(), target)
}

func (c Config) receive(ctx context.Context, repo string, f hubFile, partial *os.File, have int64) (int64, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errors.New("the download stalled")) })
	defer stall.Stop()
	resp, err := hubGet(ctx, repo, "/"+repo+"/resolve/main/"+f.Path, have)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		if have, err = partial.Seek(0, io.SeekStart); err != nil {
			return 0, err
		}
	}
	const step = 1 << 20
	for shown := int64(-1); have < f.Size; {
		n, err := io.CopyN(partial, resp.Body, min(step, f.Size-have))
		if err != nil {
			return 0, unreachable(repo, cmp.Or(context.Cause(ctx), err))
		}
		have += n
		stall.Reset(stallTimeout)
		if tenths := 10 * have / f.Size; tenths > shown && f.Size > 4*step {
			shown = tenths
			c.report("Downloading %s/%s: %d of %d MB\n", repo, f.Path, have/1e6, f.Size/1e6)
		}
	}
	return have, nil
}

func digest(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
