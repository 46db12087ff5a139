package chat

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host"
)

// A message is what the person has sent: a command, an answer, or words for the agent.
type message struct {
	text string
	// typed is the text as the input showed it, where a long paste is a placeholder.
	// It is empty if the text came through a pipe.
	typed string
}

// ifBusy splits a /queue, /steer or /interrupt into its message and its choice.
func (m message) ifBusy() (rest message, choice synth.Busy, ok bool) {
	name, text, _ := parseCommand(m.text)
	choice = synth.Busy(strings.TrimPrefix(name, "/"))
	return message{text: text, typed: m.typed}, choice, choice == synth.BusyQueue || choice == synth.BusySteer || choice == synth.BusyInterrupt
}

// mention matches @path and @"a path", but not an e-mail address.
var mention = regexp.MustCompile(`(?:^|[\s(])@(?:"([^"\n]+)"|(\S+))`)

// inputOf returns a message with the files that it mentions.
func (s *session) inputOf(ctx context.Context, m message) (*synth.Value, error) {
	if s.target == nil {
		return nil, errNotLoaded
	}
	input := &synth.Value{Text: m.text}
	var attached []string
	for _, match := range mention.FindAllStringSubmatch(m.typed, -1) {
		word := match[1] + match[2]
		path, found := mentionedFile(word)
		if !found && strings.ContainsAny(path, "./") {
			s.say(console.Yellow, "There is no file %s, so it is not attached.", path)
		}
		if !found || slices.Contains(attached, path) {
			continue
		}
		file, err := console.Attachment(path)
		if err != nil {
			return nil, err
		}
		attached = append(attached, path)
		input.Files = append(input.Files, file)
	}
	if len(attached) > 0 {
		s.say(console.Dim, "Attached %s.", strings.Join(attached, ", "))
	}
	return input, console.CheckTakesFiles(ctx, s.target, host.Request{Agent: s.spec.Name, Input: input})
}

// mentionedFile returns the file that a word names, with or without the punctuation after it.
func mentionedFile(word string) (path string, found bool) {
	if rest, inHome := strings.CutPrefix(word, "~/"); inHome {
		home, _ := os.UserHomeDir() // without one there is no such file
		word = filepath.Join(home, rest)
	}
	for _, path = range []string{word, strings.TrimRight(word, `.,;:!?)'"`)} {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, true
		}
	}
	return path, false
}

// completions returns what the last word of a text could become: a command, or a file after @.
func completions(text string) (start string, matches []string) {
	cut := strings.LastIndexAny(text, " \n") + 1
	start, word := text[:cut], text[cut:]
	partial, isFile := strings.CutPrefix(word, "@")
	if !isFile {
		for _, name := range commandNames() {
			if text != "" && strings.HasPrefix(name, text) {
				matches = append(matches, name+" ")
			}
		}
		return start, matches
	}
	dir, prefix := filepath.Split(partial)
	entries, _ := os.ReadDir(filepath.Join(dir, ".")) // a folder that cannot be read offers nothing
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !strings.HasPrefix(name, prefix), prefix == "" && name[0] == '.':
		case entry.IsDir():
			matches = append(matches, "@"+dir+name+"/")
		case strings.Contains(name, " "):
			matches = append(matches, `@"`+dir+name+`" `)
		default:
			matches = append(matches, "@"+dir+name+" ")
		}
	}
	return start, matches
}
