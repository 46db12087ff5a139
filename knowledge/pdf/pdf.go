// Package pdf reads PDF files for package knowledge.
//
//	docs := &knowledge.Base{Folder: "docs", Readers: map[string]knowledge.Reader{".pdf": pdf.Read}}
//
// It runs PDFium as WebAssembly, without cgo and with no access to files or the network.
// That adds about 13 MB to a program, and compiling it takes a second or two before the first file.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/synth/synth/knowledge"
)

const (
	maxPages = 10_000
	// maxMemory is in WebAssembly's pages of 64 KiB, and comes to 1 GiB.
	maxMemory = 16_384
	timeLimit = 5 * time.Minute
)

var pool = sync.OnceValues(func() (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal: runtime.GOMAXPROCS(0),
		FSConfig: wazero.NewFSConfig(), // the default mounts the whole file system
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().WithMemoryLimitPages(maxMemory).WithCloseOnContextDone(true).
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
	})
})

// Read is a [knowledge.Reader]. It finds headings by the size of their type. It refuses a file that has
// a password, no text, or over 10,000 pages, or that takes over 5 minutes or 1 GiB of memory.
func Read(ctx context.Context, data []byte) (*knowledge.Content, error) {
	engines, err := pool()
	if err != nil {
		return nil, fmt.Errorf("the PDF reader cannot start: %w", err)
	}
	engine, err := engines.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	spare := context.AfterFunc(ctx, func() { _ = engine.Kill() }) // the read reports the failure
	content, err := document{engine: engine}.read(data)
	if !spare() {
		return nil, fmt.Errorf("reading it was stopped: %w", ctx.Err())
	}
	_ = engine.Close() // it holds only memory
	return content, err
}

var wordProcessor = regexp.MustCompile(`LibreOffice|Microsoft|Skia`)

// A document is an open file.
type document struct {
	engine pdfium.Pdfium
	handle references.FPDF_DOCUMENT
}

func (d document) read(data []byte) (*knowledge.Content, error) {
	opened, err := d.engine.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdfiumerrors.ErrPassword) {
		return nil, errors.New("it has a password; save a copy without one")
	} else if err != nil {
		return nil, errors.New("it is damaged, or is not a PDF file; save it again")
	}
	d.handle = opened.Document
	count, err := d.engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: d.handle})
	if err != nil {
		return nil, err
	}
	if count.PageCount > maxPages {
		return nil, fmt.Errorf("it has more than %d pages; split it", maxPages)
	}
	var lines []line
	var textless []string
	for page := 1; page <= count.PageCount; page++ {
		found, err := d.linesOf(page)
		if err != nil || len(found) == 0 && !d.isBlank(page) {
			textless = append(textless, strconv.Itoa(page))
		}
		lines = append(lines, found...)
	}
	if len(lines) == 0 && len(textless) > 0 {
		return nil, errors.New("it has no text, so it may be scanned; run it through OCR")
	}
	content := &knowledge.Content{
		Title: d.property("Title"), Pages: count.PageCount, Sections: sectionsOf(lines, wordProcessor.MatchString(d.property("Producer"))),
		Metadata: map[string]string{"author": d.property("Author"), "subject": d.property("Subject"), "keywords": d.property("Keywords")},
	}
	if content.Title == "" && len(content.Sections) > 0 && len(content.Sections[0].Headings) > 0 {
		content.Title = content.Sections[0].Headings[0]
	}
	if textless != nil {
		content.Problem = "these pages have no text, so they may be scanned: " + strings.Join(textless, ", ")
	}
	return content, nil
}

func (d document) property(name string) string {
	found, err := d.engine.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: d.handle, Tag: name})
	if err != nil {
		return ""
	}
	return strings.TrimSpace(found.Value)
}

func (d document) page(number int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: d.handle, Index: number - 1}}
}

// isBlank reports whether a page has no picture and no other content. An empty page may have a few strokes.
func (d document) isBlank(number int) bool {
	const strokes = 5
	count, err := d.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: d.page(number)})
	if err != nil || count.Count > strokes {
		return false
	}
	for i := range count.Count {
		object, err := d.engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: d.page(number), Index: i})
		if err != nil {
			return false
		}
		kind, err := d.engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		if err != nil || kind.Type == enums.FPDF_PAGEOBJ_IMAGE || kind.Type == enums.FPDF_PAGEOBJ_FORM {
			return false
		}
	}
	return true
}
