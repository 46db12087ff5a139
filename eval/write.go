package eval

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/view/display"
	"github.com/synth/synth/internal/view/htmlreport"
)

//go:embed report.html
var reportPage string

// Save writes the report in the format that the file's extension names: .json, .xml for JUnit, or .html.
func (r *Report) Save(path string) error {
	var out bytes.Buffer
	if err := r.Write(&out, filepath.Ext(path)); err != nil {
		return err
	}
	return os.WriteFile(path, out.Bytes(), 0o644)
}

// Write writes the report as "json", "junit" (or "xml") or "html".
func (r *Report) Write(w io.Writer, format string) error {
	switch strings.ToLower(strings.TrimPrefix(format, ".")) {
	case "json":
		data, err := strictjson.Marshal(r)
		if err == nil {
			_, err = w.Write(append(data, '\n'))
		}
		return err
	case "junit", "xml":
		return r.writeJUnit(w)
	case "html", "htm":
		failedFirst := *r
		failedFirst.Cases = slices.Concat(r.only(false), r.only(true))
		return htmlreport.Write(w, reportPage, &failedFirst, map[string]any{"inputText": inputText})
	}
	return fault.New(fault.Config, "eval", "Use .json, .xml or .html.", "a report cannot be written as %q", format)
}

func (r *Report) only(passed bool) []*Outcome {
	return slices.DeleteFunc(slices.Clone(r.Cases), func(o *Outcome) bool { return o.Passed != passed })
}

func (o *Outcome) title() string {
	if o.Repeat > 1 {
		return fmt.Sprintf("%s (%d)", o.Name, o.Repeat)
	}
	return o.Name
}

func (r *Report) writeJUnit(w io.Writer) error {
	type failure struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
	type testCase struct {
		Name    string   `xml:"name,attr"`
		Class   string   `xml:"classname,attr"`
		Time    string   `xml:"time,attr"`
		Failure *failure `xml:"failure"`
	}
	suite := struct {
		XMLName  xml.Name   `xml:"testsuite"`
		Name     string     `xml:"name,attr"`
		Tests    int        `xml:"tests,attr"`
		Failures int        `xml:"failures,attr"`
		Time     string     `xml:"time,attr"`
		Cases    []testCase `xml:"testcase"`
	}{Name: r.Name, Tests: len(r.Cases) + len(r.Regressions), Failures: r.Failed + len(r.Regressions), Time: fmt.Sprintf("%.3f", r.Took.Seconds())}
	for _, o := range r.Cases {
		c := testCase{Name: o.title(), Class: r.Name, Time: fmt.Sprintf("%.3f", o.Totals().Latency.Seconds())}
		if !o.Passed {
			c.Failure = &failure{o.Failure(), "input: " + inputText(o.Input) + "\nanswer: " + o.Actual}
		}
		suite.Cases = append(suite.Cases, c)
	}
	for _, regression := range r.Regressions {
		suite.Cases = append(suite.Cases, testCase{regression.Name, r.Name + ".baseline", "0", &failure{Message: regression.String()}})
	}
	data, err := xml.MarshalIndent(suite, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}

// String returns a table that is safe for a terminal. Of a long report it lists only the failures.
func (r *Report) String() string {
	const longest = 50
	listed := r.Cases
	if len(listed) > longest {
		listed = r.only(false)
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, o := range listed {
		mark := map[bool]string{true: "✓", false: "✗"}[o.Passed]
		note := cmp.Or(clip.Line(strings.TrimPrefix(o.Failure(), "✗ "), 240), clip.Line(o.Actual, 80))
		fmt.Fprintf(table, "%s %s\t%.2f\t%s\t%s\n", mark, clip.Line(o.title(), 30), o.Score, display.Took(o.Totals().Latency), note)
	}
	_ = table.Flush() // to memory
	for _, regression := range r.Regressions {
		fmt.Fprintln(&out, regression)
	}
	fmt.Fprintf(&out, "\n%d of %d passed · score %.2f · %d tokens · %s · %s", r.Passed, len(r.Cases), r.Score, r.Totals.Usage.Total(), display.Dollars(r.Totals.Cost), display.Took(r.Took))
	return display.Safe(out.String())
}
