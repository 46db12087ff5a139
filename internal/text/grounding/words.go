package grounding

import (
	"regexp"
	"strings"
	"sync"
)

// pattern compiles a regular expression when it is first used, so that a program which verifies nothing starts as fast.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func set(words string) map[string]bool {
	m := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		m[word] = true
	}
	return m
}

func stems(words string) map[string]bool {
	m := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		m[stem(word)] = true
	}
	return m
}

var (
	functionWords = set(`a an the and or but if then than so as at by for from in into of off on onto out over to up down with within
		about above across after against along among around before behind below between during per since through toward towards under until upon via
		i me my mine we us our you your he him his she her it its they them their this that these those there here who whom whose which what when where why how
		am is are was were be been being do does did has have had having can could may might must shall should will would
		all any both each either every few many more most much other others another several some such same own only also too very just even still yet
		however although though while whereas because therefore thus hence additionally furthermore moreover overall finally despite whether
		yes sure ok okay please thanks thank hello hi sorry one ones well etc currently approximately roughly nearly almost`)

	negations = set(`no not never none neither nor without cannot lack lacks lacking unable unavailable`)
	contrasts = set(`but however although though while whereas yet except`)
	subjects  = set(`it they he she we you there the a an this`)
	units     = set(`fahrenheit celsius usd eur gbp`)
	copulas   = set(`is are was were`)
	hedges    = set(`about around approximately roughly nearly almost over under than some`)

	// framing words speak of the answer and its sources, not of the world.
	framing = stems(`passage source context text article document data structured information provided given based according mention state say said
		describe note report suggest explain highlight discuss summary summarize overview objective answer question following include including
		word step detail conclusion help hope let know need want like further anything else specific specify explicitly various json page`)
	// unknowing words, in a negative clause, admit that the sources are silent.
	unknowing = stems(`information mention specify specified provided listed known clear passage data answer determine find`)
	// references are followed by a number that is a label.
	references = set(`passage passages source sources step steps method option document p`)

	// requests say what sort of answer is wanted, not what it is about.
	requests = stems(`write tell give show make list find get check look translate rewrite draft create short brief briefly news sentence paragraph`)

	opposites = pairs(`increase:decrease increased:decreased rise:fall rose:fell higher:lower highest:lowest win:lose won:lost gain:loss profit:loss
		approved:rejected approved:denied accepted:rejected allowed:forbidden enabled:disabled open:closed succeeded:failed passed:failed
		success:failure true:false alive:dead safe:unsafe legal:illegal guilty:innocent larger:smaller faster:slower earlier:later
		maximum:minimum paid:unpaid active:inactive valid:invalid shipped:cancelled delivered:cancelled confirmed:cancelled`)

	months   = strings.Fields(`january february march april may june july august september october november december`)
	weekdays = strings.Fields(`monday tuesday wednesday thursday friday saturday sunday`)

	numberWords = map[string]float64{
		"zero": 0, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12,
		"thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16, "seventeen": 17, "eighteen": 18, "nineteen": 19,
		"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
	}
	scales = map[string]float64{"hundred": 100, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
)

func pairs(list string) map[string][]string {
	m := map[string][]string{}
	for pair := range strings.FieldsSeq(list) {
		a, b, _ := strings.Cut(pair, ":")
		a, b = stem(a), stem(b)
		m[a], m[b] = append(m[a], b), append(m[b], a)
	}
	return m
}

// stem is crude on purpose: it only has to bring the forms of a word together.
func stem(word string) string {
	for _, suffix := range []string{"ies", "ied", "ing", "ed", "ly", "es", "s"} {
		if base, ok := strings.CutSuffix(word, suffix); ok && len(base) >= 3 && (suffix != "s" || base[len(base)-1] != 's') {
			word = base
			break
		}
	}
	if n := len(word); n > 3 && (word[n-1] == 'e' || word[n-1] == 'y' || word[n-1] == word[n-2]) {
		word = word[:n-1]
	}
	return word[:min(len(word), 6)]
}
