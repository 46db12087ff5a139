package search

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/synth/synth/internal/text/utf8text"
)

const (
	maxFile     = 256 << 20
	maxShown    = 400 // bytes of one line
	sniffLength = 8 << 10
	batchSize   = 32
)

// A Query says what [Grep] looks for.
type Query struct {
	Pattern, Start, Glob  string
	IgnoreCase, FilesOnly bool
	// Context is the number of lines around a match, and Limit the most matches.
	Context, Limit int
	// Hide, if set, reports whether to leave out a file that is found below Start.
	Hide func(name string) bool
}

// A batch is some files of one folder. Each hit is a match with its context.
type batch struct {
	dir         string
	files       []fs.DirEntry
	hits, notes []string
	done        chan struct{}
}

// Grep searches on all cores, and returns matches in a fixed order as
// path:line:text. The notes say what was left out.
func Grep(parent context.Context, root *os.Root, q Query) (text string, notes []string, err error) {
	m, err := newMatcher(q.Pattern, q.IgnoreCase)
	if err != nil {
		return "", nil, err
	}
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	workers := runtime.GOMAXPROCS(0)
	work, ordered := make(chan *batch, 16*workers), make(chan *batch, 16*workers)
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			s := searcher{Query: q, matcher: m}
			for b := range work {
				s.batch(ctx, root, b)
				close(b.done)
			}
		})
	}
	w := walker{root: root, start: q.Start, pattern: q.Glob, hide: q.Hide, visit: func(dir string, files []fs.DirEntry) bool {
		for some := range slices.Chunk(files, batchSize) {
			b := &batch{dir: dir, files: some, done: make(chan struct{})}
			work <- b
			ordered <- b
		}
		return true
	}}
	running.Go(func() {
		err = w.run(ctx)
		close(work)
		close(ordered)
	})
	var hits []string
	for b := range ordered {
		<-b.done
		if len(hits) <= q.Limit {
			hits, notes = append(hits, b.hits...), append(notes, b.notes...)
		}
		if len(hits) > q.Limit {
			cancel()
		}
	}
	running.Wait()
	notes = append(notes, w.notes...)
	if q.Glob != "" && !w.matched && w.hidden == 0 {
		notes = append(notes, fmt.Sprintf("No file in %s matches the glob %q, so nothing was searched", q.Start, q.Glob))
	}
	if len(hits) > q.Limit {
		hits, err = hits[:q.Limit], nil
		notes = append(notes, fmt.Sprintf("Stopped after %d matches; narrow the search or raise the limit", q.Limit))
	}
	if parent.Err() != nil {
		return "", nil, parent.Err()
	}
	return strings.Join(hits, ""), notes, err
}

// A searcher is one worker, with buffers that it reuses.
type searcher struct {
	Query
	matcher       *matcher
	data, scratch []byte
}

func (s *searcher) batch(ctx context.Context, root *os.Root, b *batch) {
	folder, err := root.OpenRoot(b.dir)
	if err != nil {
		b.notes = append(b.notes, fmt.Sprintf("%s was skipped: %v", b.dir, err))
		return
	}
	defer folder.Close()
	for _, file := range b.files {
		if ctx.Err() != nil || len(b.hits) > s.Limit {
			return
		}
		name := path.Join(b.dir, file.Name())
		data, err := s.read(folder, file)
		if err != nil {
			b.notes = append(b.notes, fmt.Sprintf("%s was skipped: %v", name, err))
			continue
		}
		b.hits = s.appendHits(b.hits, name, utf8text.Bytes(data))
	}
}

// read returns nothing for a binary file.
func (s *searcher) read(folder *os.Root, entry fs.DirEntry) ([]byte, error) {
	info, err := entry.Info()
	if err != nil {
		return nil, err
	}
	// Opened so, a file costs package os four fewer system calls.
	file, err := folder.OpenFile(entry.Name(), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	const firstRead = 64 << 10
	s.data = s.data[:0]
	for _, size := range []int64{min(info.Size(), firstRead), info.Size()} {
		if size > maxFile {
			return nil, errors.New("it is over 256 MB")
		}
		have := len(s.data)
		s.data = slices.Grow(s.data, int(size)-have)
		n, err := io.ReadFull(file, s.data[have:size])
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, err
		}
		s.data = s.data[:have+n]
		if have == 0 && bytes.IndexByte(utf8text.Bytes(s.data[:min(n, sniffLength)]), 0) >= 0 {
			return nil, nil
		}
	}
	return s.data, nil
}

func (s *searcher) appendHits(hits []string, name string, data []byte) []string {
	var spans [][2]int
	for start, end := range s.matcher.lines(data, &s.scratch) {
		if s.FilesOnly {
			return append(hits, name+"\n")
		}
		if spans = append(spans, [2]int{start, end}); len(spans) > s.Limit {
			break
		}
	}
	number, counted, shown := 1, 0, 0
	for i, span := range spans {
		from := span[0]
		for n := 0; n < s.Context && from > shown; n++ {
			from = bytes.LastIndexByte(data[:from-1], '\n') + 1
		}
		stop := len(data)
		if i+1 < len(spans) {
			stop = spans[i+1][0]
		}
		shown = span[1] + 1
		for n := 0; n < s.Context && shown < stop; n++ {
			shown = indexFrom(data, newline, shown) + 1
		}
		number += bytes.Count(data[counted:from], newline)
		var hit strings.Builder
		for counted = from; counted < min(shown, len(data)); number++ {
			end := indexFrom(data, newline, counted)
			mark := '-'
			if counted == span[0] {
				mark = ':'
			}
			fmt.Fprintf(&hit, "%s%c%d%c%s\n", name, mark, number, mark, s.shorten(data[counted:end]))
			counted = end + 1
		}
		hits = append(hits, hit.String())
	}
	return hits
}

// shorten keeps the part of a long line around its match.
func (s *searcher) shorten(line []byte) string {
	line = bytes.TrimSuffix(line, []byte("\r"))
	if len(line) <= maxShown {
		return string(line)
	}
	from := 0
	if at := s.matcher.expr.FindIndex(line); at != nil {
		from = max(0, at[0]-maxShown/4)
	}
	return fmt.Sprintf("%s [from column %d of a line of %d bytes]", line[from:min(len(line), from+maxShown)], from+1, len(line))
}
