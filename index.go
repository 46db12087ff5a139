package synth

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file derives from a run's journal what its store indexes: its text, its account in
// the ledger, and the labels that only a head has.

// VerdictLabel is the label that holds a run's verdict: "pass", "flag" or "block". If the run has
// several verdicts, the label holds the worst.
const VerdictLabel = "synth.verdict"

const (
	// verdictNote is the name of the note that package verify attaches.
	verdictNote = "verdict"
	// webhookRunner makes a server's deliveries, which are not a user's runs.
	webhookRunner = "synth.webhook"
)

// verdicts are in order from the best to the worst.
var verdicts = []string{"pass", "flag", "block"}

// addIndex gives a head its Index, and the labels that say what its run is part of and how it was judged.
func addIndex(head *journal.Head, t *record.Tree, input Value) {
	own := map[string]string{}
	header, verdict := &t.Header, worstVerdict(t)
	if verdict != "" {
		own[VerdictLabel] = verdict
	}
	if header.Entry == webhookRunner {
		own[record.PartOfLabel] = header.Labels["webhook_for"]
	} else if header.Thread == "" && header.Parent != "" {
		own[record.PartOfLabel] = header.Parent
	} else if header.Thread != "" && head.Labels["thread"] != header.Thread {
		own[record.PartOfLabel] = conversation.ThreadPrefix + header.Thread
	}
	if len(own) > 0 {
		labels := make(map[string]string, len(head.Labels)+len(own))
		maps.Copy(labels, head.Labels)
		maps.Copy(labels, own)
		head.Labels = labels
	}
	// Taking up a stored run changes neither its text nor its usage.
	if takenUp := t.State.Status == journal.Running && t.Seq() > 2 && t.Records[t.Seq()-1].Step == ""; takenUp {
		return
	}
	head.Index = indexOf(t, input, verdict)
}

func indexOf(t *record.Tree, input Value, verdict string) *journal.Index {
	if t.Header.Entry == webhookRunner {
		return nil
	}
	return &journal.Index{Text: searchedText(t, input), Account: accountOf(t, verdict)}
}

// stepsOf calls see for every step of a run.
func stepsOf(t *record.Tree, see func(*record.Step)) {
	for _, top := range []*record.Step{t.Root, t.Undo} {
		if top == nil {
			continue
		}
		see(top)
		for step := range top.Descendants() {
			see(step)
		}
	}
}

func worstVerdict(t *record.Tree) string {
	worst := -1
	consider := func(notes map[string]json.RawMessage) {
		if note := notes[verdictNote]; note != nil {
			var verdict struct{ Action string }
			_ = json.Unmarshal(note, &verdict) // another note of that name has no action
			worst = max(worst, slices.Index(verdicts, verdict.Action))
		}
	}
	consider(t.Notes)
	stepsOf(t, func(step *record.Step) { consider(step.Notes) })
	if worst < 0 {
		return ""
	}
	return verdicts[worst]
}

// searchedText returns a run's input, the messages that were steered into it, and its answer, unless a guard has yet to pass that.
func searchedText(t *record.Tree, input Value) string {
	texts := []string{plainText(input)}
	for _, step := range t.Waiters(steerName) {
		if step.End.Succeeded() {
			texts = append(texts, plainText(steeredValue(step.End.Output)))
		}
	}
	if t.Root != nil && t.Root.ShownOutput() != nil {
		texts = append(texts, plainText(*record.OutputAs[Value](t.Root.End)))
	}
	return strings.Join(texts, "\n")
}

// plainText returns a value's text, and its JSON without the escapes that would join words.
func plainText(v Value) string {
	if len(v.JSON) == 0 {
		return v.Text
	}
	text := []byte(v.Text)
	decoder := json.NewDecoder(bytes.NewReader(v.JSON))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		text = fmt.Append(append(text, ' '), token)
	}
	return string(text)
}

// accountOf returns what a run has used. A model call counts on the day that it ended. The
// run itself counts on the day that it began, under the first model that replied.
func accountOf(t *record.Tree, verdict string) *journal.Account {
	header, began := &t.Header, t.Records[0].Time
	account := &journal.Account{
		Key:   fmt.Sprintf("%013x", began.UnixMicro()) + digest([]byte(header.Nonce+t.ID)),
		Agent: shorten(header.Entry), Labels: header.Labels,
	}
	if header.Thread != "" {
		account.Labels = map[string]string{}
		maps.Copy(account.Labels, header.Labels)
		account.Labels["thread"] = header.Thread
	}
	add := func(line journal.Line) {
		at := slices.IndexFunc(account.Lines, func(l journal.Line) bool { return l.Day == line.Day && l.Model == line.Model })
		if at < 0 {
			account.Lines = append(account.Lines, line)
		} else {
			account.Lines[at].Add(line.Sums, 1)
		}
	}
	var firstToReply, firstAsked string
	stepsOf(t, func(step *record.Step) {
		if !step.Metered || step.End == nil || step.End.Usage == nil || t.Inherited(step.EndSeq) {
			return
		}
		model := shorten(step.Name)
		firstAsked = cmp.Or(firstAsked, model)
		if step.End.Succeeded() {
			firstToReply = cmp.Or(firstToReply, model)
		}
		add(journal.Line{Day: journal.DayOf(step.Ended), Model: model, Sums: sumsOfCall(record.SpendOf(step.End))})
	})
	add(journal.Line{Day: journal.DayOf(began), Model: cmp.Or(firstToReply, firstAsked), Sums: sumsOfRun(t, verdict)})
	return account
}

func sumsOfCall(spend record.Spend) journal.Sums {
	usage := spend.Usage
	return journal.Sums{
		Calls: 1, Input: int64(usage.Input + spend.Estimate), Output: int64(usage.Output), Cached: int64(usage.Cached), CacheWrite: int64(usage.CacheWrite),
		Nanodollars: int64(math.Round(spend.Cost * 1e9)),
	}
}

func sumsOfRun(t *record.Tree, verdict string) journal.Sums {
	count := func(is bool) int64 {
		if is {
			return 1
		}
		return 0
	}
	status := t.State.Status
	sums := journal.Sums{
		Runs: 1, Errors: count(status == journal.Failed || status == journal.Undone && t.UndoCause != nil),
		Passed: count(verdict == "pass"), Flagged: count(verdict == "flag"), Blocked: count(verdict == "block"),
	}
	if t.Root != nil {
		_, cost := t.Root.Spend.Totals()
		sums.UnknownCost = count(cost == nil)
	}
	if status.Final() || status == journal.Failed {
		sums.Ended, sums.Microseconds = 1, t.Updated.Sub(t.Records[0].Time).Microseconds()
	}
	return sums
}
