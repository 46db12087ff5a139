package tools

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

const (
	// maxResult keeps a page under the agent's cap, so that none of it is cut.
	maxResult    = 44_000
	maxLineBytes = 8000
	// maxPieceBytes is how much of a line is shown when the call names a column.
	maxPieceBytes = 32_000
	maxImage      = 5 << 20
	sniffLength   = 8 << 10
)

var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

type readArgs struct {
	Path   string `json:"path" jsonschema:"path of the file"`
	Offset int    `json:"offset,omitempty" jsonschema:"first line to show, counted from 1" min:"0"`
	Limit  int    `json:"limit,omitempty" jsonschema:"most lines to show; 2000 if left out" min:"1"`
	Column int    `json:"column,omitempty" jsonschema:"byte of the first line to start at, counted from 1; for very long lines" min:"0"`
}

func readFileTool(k Kit) synth.Tool {
	return synth.NewTool("read_file",
		"Read a text file, a page at a time, or look at an image. Each line starts with its number and a tab, which are not part of the file.",
		k.workspace().read, synth.Read)
}

func (w workspace) read(ctx context.Context, a readArgs) (synth.Value, error) {
	root, name, err := w.newGate(ctx, "read_file", a).open(reads, a.Path)
	if err != nil {
		return synth.Value{}, err
	}
	defer root.Close()
	file, info, err := openRegular(root, name)
	if err != nil {
		return synth.Value{}, err
	}
	defer file.Close()

	lines := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), 64<<10)
	start, _ := lines.Peek(sniffLength) // a failure comes back on the next read
	mediaType := http.DetectContentType(start)
	switch {
	case slices.Contains(imageTypes, mediaType):
		if info.Size() > maxImage {
			return synth.Value{}, fmt.Errorf("%s is an image of %d bytes, and the limit is 5 MB; scale it down", name, info.Size())
		}
		data, err := io.ReadAll(lines)
		return synth.Value{
			Text:  fmt.Sprintf("%s is an image (%s, %d bytes).", name, mediaType, len(data)),
			Files: []llm.Part{llm.File(filepath.Base(name), mediaType, data)},
		}, err
	case bytes.IndexByte(start, 0) >= 0 || mediaType == "application/pdf":
		return synth.Value{Text: fmt.Sprintf("%s is a binary file (%s, %d bytes).", name, mediaType, info.Size())}, nil
	}
	text, err := readPage(ctx, lines, a)
	return synth.Value{Text: text}, err
}

func readPage(ctx context.Context, lines *bufio.Reader, a readArgs) (string, error) {
	first := max(a.Offset, 1)
	limit := cmp.Or(a.Limit, 2000)
	var page strings.Builder
	for number := 1; ; number++ {
		if _, err := lines.Peek(1); errors.Is(err, io.EOF) {
			switch {
			case number == 1:
				return "(the file is empty)", nil
			case number <= first:
				return "", fmt.Errorf("offset %d is past the end: the file has %d lines", first, number-1)
			}
			return page.String(), nil
		}
		if number-first >= limit || page.Len() > maxResult-maxLineBytes {
			fmt.Fprintf(&page, "[The file goes on: read from offset %d.]\n", number)
			return page.String(), nil
		}
		if number%4096 == 0 && ctx.Err() != nil {
			return "", ctx.Err()
		}
		from, most := 0, maxLineBytes
		switch {
		case number < first:
			most = 0
		case number == first && a.Column > 1:
			from, most = a.Column-1, maxPieceBytes
		}
		piece, length, err := readLine(lines, from, most+utf8.UTFMax)
		if err != nil {
			return "", err
		}
		if number < first {
			continue
		}
		if from > 0 && from >= length {
			return "", fmt.Errorf("column %d is past the end: line %d has %d bytes", a.Column, number, length)
		}
		shown := clip.Head(string(piece), most)
		fmt.Fprintf(&page, "%d\t%s", number, strings.ToValidUTF8(shown, "\uFFFD"))
		if end := from + len(shown); end < length {
			fmt.Fprintf(&page, " [%d more bytes in this line: read from offset %d, column %d]", length-end, number, end+1)
		}
		page.WriteByte('\n')
	}
}

// readLine consumes a line. It returns up to size bytes of it, starting at from, and its whole length.
func readLine(lines *bufio.Reader, from, size int) (piece []byte, length int, err error) {
	for more := true; more && err == nil; {
		var fragment []byte
		fragment, more, err = lines.ReadLine()
		wanted := fragment[min(len(fragment), max(0, from-length)):]
		piece = append(piece, wanted[:min(len(wanted), size-len(piece))]...)
		length += len(fragment)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return piece, length, err
}
