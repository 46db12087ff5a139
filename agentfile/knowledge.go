package agentfile

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/knowledge"
	"github.com/synth/synth/knowledge/pdf"
)

type knowledgeDef struct {
	yamlkeys.At
	Folder      string        `key:"folder,short" doc:"The folder of Markdown, text, HTML, PDF and DOCX files. {tenant} stands for the tenant's name."`
	Embedder    *modelDef     `key:"embedder" doc:"An embedding model, to find passages by meaning as well as by words."`
	Description string        `key:"description" doc:"What the documents are about, for the model."`
	Limit       int           `key:"limit" doc:"How many passages a search gives: 5."`
	Refresh     time.Duration `key:"refresh" doc:"How long after a sync a search syncs again: 1m."`
	Name        string        `key:"name" doc:"The name of the index in the store. The folder's absolute path by default."`
}

func (b *builder) addKnowledge(def *definition, agent *synth.Agent) error {
	d := def.Knowledge
	switch {
	case d == nil:
		return nil
	case d.Folder == "":
		return b.fail(def.LineOf("knowledge"), "Write knowledge: {folder: docs}.", "the knowledge base has no folder")
	case d.Limit < 0 || d.Limit > 50:
		return b.fail(d.LineOf("limit"), "Leave it out for 5.", "a search gives from 1 to 50 passages")
	}
	base := &knowledge.Base{
		Folder: b.resolve(d.Folder), Name: d.Name, Description: d.Description, Limit: d.Limit, Refresh: d.Refresh,
		Readers: map[string]knowledge.Reader{".pdf": pdf.Read},
	}
	fixed, _, perTenant := strings.Cut(base.Folder, "{tenant}")
	if perTenant {
		fixed = filepath.Dir(fixed + "x")
	}
	if info, err := os.Stat(fixed); err != nil || !info.IsDir() {
		return b.fail(def.LineOf("knowledge"), "Create it. A path is relative to the agent file.", "the knowledge folder %s is not a folder", fixed)
	}
	if d.Embedder != nil {
		base.Embedder = b.embedder(d.Embedder)
	}
	if w := b.opts.Progress; w != nil {
		base.Progress, base.Logger = syncProgress(w), slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{ReplaceAttr: withoutTime}))
	}
	agent.Toolkits = append(agent.Toolkits, base.Toolkit())
	return nil
}

func withoutTime(_ []string, a slog.Attr) slog.Attr {
	if a.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return a
}

// syncProgress writes a line now and then, once a sync has proved slow.
func syncProgress(w io.Writer) func(knowledge.Progress) {
	const every = 2 * time.Second
	var mu sync.Mutex
	var last time.Time
	return func(p knowledge.Progress) {
		mu.Lock()
		defer mu.Unlock()
		if p.Done == 0 {
			last = time.Now()
		} else if time.Since(last) >= every {
			last = time.Now()
			fmt.Fprintf(w, "Reading documents: %d of %d\n", p.Done, p.Total)
		}
	}
}
