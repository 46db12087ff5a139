package knowledge

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
)

// A Report says what a sync did.
type Report struct {
	// These count the documents that could be read.
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	Removed   int `json:"removed"`
	// Ignored counts the files of other types.
	Ignored int `json:"ignored"`
	// Passages is how many the index now has.
	Passages int `json:"passages"`
	// Unreadable lists the files of which all or a part could not be read, now or in an earlier sync.
	Unreadable []Document `json:"unreadable"`
}

// Progress says how far a sync has come through the files that it must read.
type Progress struct {
	Done, Total int
	// File is the one that is being read. It is empty at the end.
	File string
}

// Sync brings the index up to date with the files. It reads only the files that have changed.
// A file that cannot be read is listed in the report, and does not cause an error. A sync that
// is cut off keeps the work that it had done.
func (b *Base) Sync(ctx context.Context, store journal.Store) (*Report, error) {
	x, err := b.open(ctx, store)
	if err != nil {
		return nil, err
	}
	if !b.hasFiles() {
		return nil, fault.New(fault.Config, "knowledge", "Set Folder or FS.", "the knowledge base has no files to sync")
	}
	unlock, err := x.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return x.sync(ctx, func(Document) {})
}

// refresh syncs, unless that has been done since the Base was first used and not too long ago.
func (x *index) refresh(ctx context.Context) error {
	isFresh := func() (bool, error) {
		s, err := x.loadState(ctx)
		return !s.Synced.Before(x.began) && (x.Refresh < 0 || time.Since(s.Synced) < cmp.Or(x.Refresh, time.Minute)), err
	}
	if fresh, err := isFresh(); fresh || err != nil || !x.hasFiles() {
		return err
	}
	unlock, err := x.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if fresh, err := isFresh(); fresh || err != nil {
		return err
	}
	_, err = x.sync(ctx, func(d Document) {
		x.logger().WarnContext(ctx, "a document could not be read", "file", d.File, "problem", d.Problem)
	})
	return err
}

// lock waits until no other sync of the index runs, in this process or another.
func (x *index) lock(ctx context.Context) (unlock func(), _ error) {
	stored, _ := x.syncing.LoadOrStore(journal.TenantOf(x.store), make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	for {
		claim, err := x.store.Claim(ctx, strings.ReplaceAll(x.name, "/", ":"), nil)
		switch {
		case err == nil:
			return func() {
				_ = claim.Release(ctx) // a claim that is not released lapses
				<-turn
			}, nil
		case errors.Is(err, journal.ErrConfig): // a deployed run may claim only itself
			return func() { <-turn }, nil
		case !errors.Is(err, journal.ErrConflict) || ctx.Err() != nil:
			<-turn
			return nil, cmp.Or(ctx.Err(), err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// A syncer is one sync of an index.
type syncer struct {
	*index
	fsys     fs.FS
	manifest *manifest
	state    state
	report   Report
	// warn is given each document that is newly found to have a problem.
	warn func(Document)
	// batch holds the documents that have been read and not yet stored, which have batched passages.
	batch   []update
	batched int
}

// An update is a document that has been read.
type update struct {
	entry
	passages []Passage
}

// A batch is stored once it has this many passages or documents.
const (
	batchSize         = 2000
	embeddedBatchSize = 200
)

func (x *index) sync(ctx context.Context, warn func(Document)) (_ *Report, err error) {
	s := &syncer{index: x, warn: warn, report: Report{Unreadable: []Document{}}}
	fsys, release, err := x.openFiles()
	if err != nil {
		return nil, err
	}
	defer release()
	s.fsys = fsys
	files, ignored, err := x.list(ctx, fsys)
	if err != nil {
		return nil, err
	}
	if s.manifest, err = x.loadManifest(ctx); err != nil {
		return nil, err
	}
	if s.state, err = x.loadState(ctx); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context, []file) error{s.removeMissing, s.checkEmbedder, s.readChanged} {
		if err := step(ctx, files); err != nil {
			return nil, err
		}
	}
	s.report.Ignored = ignored
	for _, e := range s.manifest.all() {
		if s.report.Passages += e.Passages; e.Problem != "" {
			s.report.Unreadable = append(s.report.Unreadable, e.Document)
		}
	}
	s.state.Synced = time.Now()
	return &s.report, x.saveState(ctx, s.state)
}

func (s *syncer) removeMissing(ctx context.Context, files []file) error {
	present := make(map[string]bool, len(files))
	for _, f := range files {
		present[f.name] = true
	}
	var keys []string
	for _, e := range s.manifest.all() {
		if !present[e.File] {
			keys = append(keys, e.keys(0)...)
			s.manifest.remove(e.File)
			s.report.Removed++
		}
	}
	if err := s.removeKeys(ctx, keys, keys); err != nil {
		return err
	}
	return s.saveManifest(ctx, s.manifest)
}

func (s *syncer) removeKeys(ctx context.Context, texts, vectors []string) error {
	const most = 20_000
	for keys := range slices.Chunk(texts, most) {
		if err := s.texts.RemoveTexts(ctx, s.passageSpace(), keys...); err != nil {
			return err
		}
	}
	if s.state.Embedding == "" {
		return nil
	}
	for keys := range slices.Chunk(vectors, most) {
		if err := s.vectors.RemoveVectors(ctx, s.vectorSpace(), keys...); err != nil {
			return err
		}
	}
	return nil
}

const (
	// probeText tells embedders apart, since they have no names: one model always gives it much the same vector.
	probeText = "A knowledge base keeps an index in step with a folder of documents."
	// sameVector allows for other hardware and quantization. Different models score near 0.
	sameVector = 0.9
)

// checkEmbedder drops the vectors if another embedder made them.
func (s *syncer) checkEmbedder(ctx context.Context, _ []file) error {
	if s.Embedder == nil {
		return nil
	}
	probe, err := s.semantic.Embed(ctx, []string{probeText})
	if err != nil || isSameVector(probe[0], s.state.Probe) {
		return err
	}
	if err := s.vectors.RemoveVectors(ctx, s.vectorSpace()); err != nil {
		return err
	}
	s.state.Probe, s.state.Embedding = probe[0], rand.Text()[:8]
	return s.saveState(ctx, s.state)
}

func isSameVector(a, b []float32) bool {
	if len(a) != len(b) {
		return false
	}
	var similarity float32
	for i := range a {
		similarity += a[i] * b[i]
	}
	return similarity >= sameVector
}

// isCurrent reports whether an entry is whole, and has the vectors that it needs.
func (s *syncer) isCurrent(e entry) bool {
	return e.Digest != "" && (s.Embedder == nil || e.Embedding == s.state.Embedding || e.Passages == 0)
}

func (s *syncer) readChanged(ctx context.Context, files []file) error {
	var changed []file
	for _, f := range files {
		if e, _ := s.manifest.get(f.name); !s.isCurrent(e) || f.modified == 0 || f.modified != e.Modified || f.size != e.Bytes {
			changed = append(changed, f)
		} else {
			s.countUnchanged(e)
		}
	}
	// In this order a batch changes few shards.
	slices.SortStableFunc(changed, func(a, b file) int { return shardOf(a.name) - shardOf(b.name) })
	size := batchSize
	if s.Embedder != nil {
		size = embeddedBatchSize
	}
	stored := time.Now()
	for i, f := range changed {
		s.progress(Progress{i, len(changed), f.name})
		if s.read(ctx, f); ctx.Err() != nil {
			return ctx.Err()
		}
		if max(s.batched, len(s.batch)) >= size || time.Since(stored) > 5*time.Second {
			if err := s.storeBatch(ctx); err != nil {
				return err
			}
			stored = time.Now()
		}
	}
	if err := s.storeBatch(ctx); err != nil || len(changed) == 0 {
		return err
	}
	s.progress(Progress{Done: len(changed), Total: len(changed)})
	return nil
}

func (s *syncer) countUnchanged(e entry) {
	if e.Problem == "" || e.Passages > 0 {
		s.report.Unchanged++
	}
}

func (s *syncer) progress(p Progress) {
	if s.Progress != nil {
		s.Progress(p)
	}
}

// clockGrain is the coarsest step of a file system's times. A file that is younger may change again and keep its time.
const clockGrain = 2 * time.Second

// read adds a file to the batch, unless its content is unchanged.
func (s *syncer) read(ctx context.Context, f file) {
	old, known := s.manifest.get(f.name)
	u := update{entry: entry{Document: Document{File: f.name, Bytes: f.size, Problem: f.problem}}}
	if time.Since(time.Unix(0, f.modified)).Abs() > clockGrain {
		u.Modified = f.modified
	}
	var data []byte
	if u.Problem == "" {
		var err error
		if data, err = readFile(s.fsys, f.name); err != nil {
			u.Problem = reasonOf(err)
		} else {
			u.Digest = digest(data)
		}
	}
	if s.isCurrent(old) && old.Digest == u.Digest {
		old.Modified = u.Modified
		s.manifest.set(old)
		s.countUnchanged(old)
		return
	}
	if u.Problem == "" {
		s.parse(ctx, &u, data)
	}
	u.Problem = clip.Line(u.Problem, 500)
	switch {
	case u.Problem != "" && u.Passages == 0:
	case known:
		s.report.Changed++
	default:
		s.report.Added++
	}
	if u.Problem != "" && u.Problem != old.Problem && ctx.Err() == nil {
		s.warn(u.Document)
	}
	if u.entry != old {
		s.batch, s.batched = append(s.batch, u), s.batched+u.Passages
	}
}

func (s *syncer) parse(ctx context.Context, u *update, data []byte) {
	content, err := readContent(ctx, s.readerOf(u.File), data)
	if err != nil {
		u.Problem = err.Error()
		if errors.Is(err, errNoReader) || errors.Is(err, context.DeadlineExceeded) {
			u.Digest = "" // the next sync may be able to read it
		}
		return
	}
	u.Title, u.Pages, u.Problem = clip.Line(content.Title, maxTitle), content.Pages, content.Problem
	u.passages = content.passages(u.File)
	u.Passages = len(u.passages)
	if s.Embedder != nil {
		u.Embedding = s.state.Embedding
	}
}

// storeBatch puts the batch in the index. Its entries are first marked as unfinished, so that
// after a crash the next sync reads them again, and knows which keys they may have left.
func (s *syncer) storeBatch(ctx context.Context) error {
	var texts []journal.Text
	var surplus, outdated []string
	for _, u := range s.batch {
		old, _ := s.manifest.get(u.File)
		surplus, outdated = append(surplus, old.keys(u.Passages)...), append(outdated, old.keys(0)...)
		for i, key := range u.keys(0) {
			texts = append(texts, journal.Text{Key: key, Text: u.passages[i].searchable(), Value: strictjson.Must(u.passages[i])})
		}
		s.manifest.set(entry{Document: Document{File: u.File, Bytes: u.Bytes, Passages: max(old.Passages, u.Passages)}})
	}
	if err := s.saveManifest(ctx, s.manifest); err != nil {
		return err
	}
	if err := s.removeKeys(ctx, surplus, outdated); err != nil {
		return err
	}
	if err := s.texts.PutTexts(ctx, s.passageSpace(), texts); err != nil {
		return err
	}
	if err := s.embed(ctx, texts); err != nil {
		return err
	}
	for _, u := range s.batch {
		s.manifest.set(u.entry)
	}
	s.batch, s.batched = nil, 0
	return s.saveManifest(ctx, s.manifest)
}

func (s *syncer) embed(ctx context.Context, texts []journal.Text) error {
	const perRequest = 32
	if s.Embedder == nil {
		return nil
	}
	for batch := range slices.Chunk(texts, perRequest) {
		inputs := make([]string, len(batch))
		for i, text := range batch {
			inputs[i] = text.Text
		}
		vectors, err := s.semantic.Embed(ctx, inputs)
		if err != nil {
			return err
		}
		for i, text := range batch {
			if err := s.vectors.PutVector(ctx, s.vectorSpace(), text.Key, vectors[i], text.Value); err != nil {
				return err
			}
		}
	}
	return nil
}
