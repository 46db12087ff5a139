package chat

import (
	"bytes"
	"encoding/json"
	"os"

	"github.com/synth/synth/internal/codec/strictjson"
)

const maxHistory = 1000

// history is what the person has sent, kept as a JSON string a line. It is a
// convenience, so a file that cannot be read or written is passed over.
type history struct {
	path    string
	entries []string
	// at is the entry on show. Past the last is unsent, what was being typed.
	at     int
	unsent string
}

func loadHistory(path string) *history {
	h := &history{path: path}
	data, _ := os.ReadFile(path)
	lines := bytes.SplitAfter(data, []byte("\n"))
	if len(lines) > 2*maxHistory {
		lines = lines[len(lines)-maxHistory:]
		_ = os.WriteFile(path, bytes.Join(lines, nil), 0o600)
	}
	for _, line := range lines {
		var entry string
		if json.Unmarshal(line, &entry) == nil {
			h.entries = append(h.entries, entry)
		}
	}
	h.at = len(h.entries)
	return h
}

func (h *history) add(entry string) {
	if n := len(h.entries); n == 0 || h.entries[n-1] != entry {
		h.entries = append(h.entries, entry)
		if file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
			_, _ = file.Write(append(strictjson.Must(entry), '\n'))
			file.Close()
		}
	}
	h.at = len(h.entries)
}

// move returns the entry that many steps from the one on show.
func (h *history) move(steps int, shown string) string {
	if h.at == len(h.entries) {
		h.unsent = shown
	}
	if h.at = min(max(0, h.at+steps), len(h.entries)); h.at == len(h.entries) {
		return h.unsent
	}
	return h.entries[h.at]
}
