// Package knowledge lets an agent search a folder of documents, and cite them.
//
//	docs := &knowledge.Base{Folder: "docs"}
//	agent.Toolkits = append(agent.Toolkits, docs.Toolkit())
//
// It reads Markdown, text, HTML and DOCX files. Package knowledge/pdf adds PDF.
// The index is kept in the run's store, so each tenant has its own.
package knowledge

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
)

// A Base is a set of documents with an index of their passages. It is safe for concurrent
// use; do not change or copy it once in use.
//
// Its methods take the store that holds the index. Nil means the store of the run that the
// context belongs to or, without one, an index in the Base's own memory.
type Base struct {
	// Folder holds the documents. Links that lead out of it are not followed. In the path,
	// {tenant} stands for the tenant's name, or "default", so that each has documents of its own.
	Folder string
	// FS holds the documents in place of a Folder. With neither, the Base only searches
	// what another of the same Name has synced.
	FS fs.FS
	// Name identifies the index in a store. With a Folder, the default is the folder's absolute
	// path.
	Name string
	// Readers adds or replaces the readers of files, by extension, such as ".pdf".
	Readers map[string]Reader
	// Embedder, if set, also finds passages by their meaning. After a change of embedder a sync embeds them anew.
	Embedder llm.Embedder

	// ToolName is "search_knowledge" by default, and Description tells the model what the documents are about.
	ToolName, Description string
	// Limit is how many passages a search returns. The default is 5, and the most is 50.
	Limit int
	// Refresh is how long after a sync the tool syncs again. The default is a minute. Negative
	// means never.
	Refresh time.Duration

	// Progress is called as a sync reads files.
	Progress func(Progress)
	// Logger is warned of each file that the tool's sync finds unreadable. Nil means [slog.Default].
	Logger *slog.Logger

	setUp    sync.Once
	began    time.Time
	own      journal.Store
	semantic *memory.Semantic
	// syncing holds, for each tenant, a channel with room for one sync.
	syncing sync.Map
}

// A Passage is a part of a document.
type Passage struct {
	// File is the path within the folder, with slashes.
	File string `json:"file"`
	// Page counts from 1. Only a PDF has pages.
	Page  int    `json:"page,omitempty"`
	Title string `json:"title,omitempty"`
	// Heading names the section, after those above it, as in "Returns > Deadlines".
	Heading  string            `json:"heading,omitempty"`
	Text     string            `json:"text"`
	Metadata map[string]string `json:"metadata,omitempty"`
}

// A Document is a file as the last sync found it.
type Document struct {
	File     string `json:"file"`
	Title    string `json:"title,omitempty"`
	Bytes    int64  `json:"bytes"`
	Pages    int    `json:"pages,omitempty"`
	Passages int    `json:"passages"`
	// Problem says why the file, or a part of it, could not be read.
	Problem string `json:"problem,omitempty"`
}

// An index is a Base's data in one store.
type index struct {
	*Base
	store   journal.Store
	texts   journal.FullText
	vectors journal.Vectors
	// name begins the names of its spaces.
	name string
}

func (b *Base) open(ctx context.Context, store journal.Store) (*index, error) {
	b.setUp.Do(func() {
		b.began, b.own, b.semantic = time.Now(), journal.NewMemory(), &memory.Semantic{Embedder: b.Embedder}
	})
	name, err := b.indexName()
	if err != nil {
		return nil, err
	}
	store = cmp.Or(store, synth.Info(ctx).Store, b.own)
	if journal.AbilitiesOf(store).FullText == nil {
		store = journal.Tenant(b.own, journal.TenantOf(store))
	}
	return &index{b, store, journal.AbilitiesOf(store).FullText, b.semantic.Vectors(store), "knowledge/" + digest([]byte(name))}, nil
}

func (b *Base) indexName() (string, error) {
	switch {
	case b.Folder != "" && b.FS != nil:
		return "", fault.New(fault.Config, "knowledge", "Leave one out.", "the knowledge base has both a Folder and an FS")
	case b.Name != "":
		return b.Name, nil
	case b.Folder == "":
		return "", fault.New(fault.Config, "knowledge", "Set Folder, or FS and Name.", "the knowledge base has no folder and no name")
	}
	return filepath.Abs(b.Folder)
}

func (b *Base) hasFiles() bool { return b.Folder != "" || b.FS != nil }

func (x *index) passageSpace() string { return x.name + "/passages" }
func (x *index) vectorSpace() string  { return x.name + "/vectors" }
func (x *index) fileSpace() string    { return x.name + "/files" }
func (x *index) stateSpace() string   { return x.name + "/state" }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}

func damaged() error {
	return fault.New(fault.Config, "knowledge", "Upgrade Synth, or give the knowledge base another name.", "the index is damaged, or from a newer version of Synth")
}
