package chat

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
)

const maxHistory = 1000

// A historyLine is one line of the history file, as JSON.
type historyLine struct {
	Thread string `json:"thread"`
	Text   string `json:"text"`
}

// readHistoryLine also reads a line that is a JSON string, which names no thread.
func readHistoryLine(data []byte) (line historyLine, ok bool) {
	ok = json.Unmarshal(data, &line) == nil || json.Unmarshal(data, &line.Text) == nil
	return line, ok
}

// saveToHistory adds what the person sent in a thread to the history file.
func saveToHistory(path, thread, text string) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	_, _ = file.Write(append(strictjson.Must(historyLine{thread, text}), '\n'))
}

// ForgetThread removes from the history file what was typed in a thread. A line that
// names no thread is removed if its text is among those that were said there.
func ForgetThread(path, thread string, said map[string]bool) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	kept := slices.DeleteFunc(bytes.SplitAfter(data, []byte("\n")), func(data []byte) bool {
		line, _ := readHistoryLine(data)
		if line.Thread == "" {
			return said[strings.TrimSpace(line.Text)]
		}
		return line.Thread == thread
	})
	return os.WriteFile(path, bytes.Join(kept, nil), 0o600)
}

// history is what the person has sent. It is a convenience, so a file that cannot be
// read or written is passed over.
type history struct {
	entries []string
	// at is the entry on show. Past the last is unsent, what was being typed.
	at     int
	unsent string
}

func loadHistory(path string) *history {
	h := new(history)
	data, _ := os.ReadFile(path)
	lines := bytes.SplitAfter(data, []byte("\n"))
	if len(lines) > 2*maxHistory {
		lines = lines[len(lines)-maxHistory:]
		_ = os.WriteFile(path, bytes.Join(lines, nil), 0o600)
	}
	for _, data := range lines {
		if line, ok := readHistoryLine(data); ok {
			h.add(line.Text)
		}
	}
	return h
}

func (h *history) add(entry string) {
	if n := len(h.entries); n == 0 || h.entries[n-1] != entry {
		h.entries = append(h.entries, entry)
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
