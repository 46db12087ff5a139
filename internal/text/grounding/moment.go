package grounding

import (
	"slices"
	"strings"
	"time"
)

// A moment is a date or a time of day. A part of a date that is not written is 0.
type moment struct {
	year, month, day int
	// weekday is 1 for Monday.
	weekday int
	// eitherOrder is set for a date such as 3/4/2025, whose day may be its month.
	eitherOrder bool

	// minutes counts from midnight. If eitherHalf is set, the time may be 12 hours later.
	minutes    int
	eitherHalf bool
	// zone is the offset from UTC in minutes, if hasZone is set.
	zone    int
	hasZone bool
}

const (
	monthName = `((?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*)\.?`
	dayNumber = `(\d{1,2})(?:st|nd|rd|th)?`
	maybeYear = `(?:,? (\d{4}))?\b`
)

var (
	isoDate      = pattern(`^(\d{4})[-/](\d\d)(?:[-/](\d\d)(?:[T ](\d\d):(\d\d)(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?)?\b`)
	numericDate  = pattern(`^(\d{1,2})[/.](\d{1,2})[/.](\d{4}|\d\d)\b`)
	dayThenMonth = pattern(`^` + dayNumber + `(?: ?(?:[-–]|to|and) ?` + dayNumber + `)?(?: of)? ` + monthName + maybeYear)
	monthThenDay = pattern(`^` + monthName + `(?: (?:the )?` + dayNumber + `(?:(?:[-–]| to | and )` + dayNumber + `)?\b)?` + maybeYear)
	clockTime    = pattern(`^(\d{1,2})(?:[:.](\d\d?)(:\d\d)?)?(?: ?([aApP]\.[mM]\.|[aApP][mM]\b|o'clock))?(?: ([A-Z]{2,3}T|UTC)\b)?`)

	continuesNumber = pattern(`^(?:[.,:]\d|[°%]| on | by | [a-z]+s\b)`)

	namedTimes = map[string]int{"noon": 720, "midday": 720, "midnight": 0}

	zones = map[string]int{
		"UTC": 0, "GMT": 0, "BST": 60, "CET": 60, "CEST": 120, "EET": 120, "IST": 330, "JST": 540, "AEST": 600,
		"EST": -300, "EDT": -240, "CST": -360, "CDT": -300, "MST": -420, "MDT": -360, "PST": -480, "PDT": -420,
	}
)

// readMoment reads a date, a range of days, a time, or a timestamp as a date and a time.
func readMoment(text string) []*value {
	if !isDigit(text[0]) {
		return readNamedMoment(text)
	}
	if n := digitsAt(text, 0); n == 4 {
		return readISODate(text)
	} else if n > 2 {
		return nil
	}
	if m := numericDate().FindStringSubmatch(text); m != nil && (len(m[3]) == 4 || strings.Contains(m[0], "/")) {
		first, second, year := atoi(m[1]), atoi(m[2]), 2000+atoi(m[3])%100
		if len(m[3]) == 4 {
			year = atoi(m[3])
		}
		if first > 12 {
			first, second = second, first
		}
		dates := datesOf(len(m[0]), year, first, second)
		if dates != nil {
			dates[0].eitherOrder = second <= 12
		}
		return dates
	}
	if m := dayThenMonth().FindStringSubmatch(text); m != nil && monthNumber(m[3]) > 0 {
		return datesOf(len(m[0]), atoi(m[4]), monthNumber(m[3]), atoi(m[1]), atoi(m[2]))
	}
	return readClock(text)
}

func readISODate(text string) []*value {
	m := isoDate().FindStringSubmatch(text)
	if m == nil || m[3] == "" && identifierLength(text) > len(m[0]) {
		return nil
	}
	values := datesOf(len(m[0]), atoi(m[1]), atoi(m[2]), atoi(m[3]))
	if values == nil || m[4] == "" {
		return values
	}
	values[0].end = 10
	at := moment{minutes: atoi(m[4])*60 + atoi(m[5]), hasZone: m[6] != ""}
	if len(m[6]) > 1 {
		at.zone = atoi(m[6][1:3])*60 + atoi(m[6][len(m[6])-2:])
		if m[6][0] == '-' {
			at.zone = -at.zone
		}
	}
	return append(values, &value{kind: timeOfDay, start: 11, end: len(m[0]), moment: at})
}

func readNamedMoment(text string) []*value {
	name := text[:wordLength(text)]
	if len(name) < 3 || len(name) > 10 {
		return nil
	}
	lower := strings.ToLower(name)
	if day := slices.Index(weekdays, lower); day >= 0 {
		return []*value{{kind: date, end: len(name), moment: moment{weekday: day + 1}}}
	}
	if minutes, ok := namedTimes[lower]; ok {
		return []*value{{kind: timeOfDay, end: len(name), moment: moment{minutes: minutes}}}
	}
	if name[0] > 'Z' || monthNumber(name) == 0 {
		return nil
	}
	m := monthThenDay().FindStringSubmatch(text)
	if m == nil || m[2]+m[4] == "" {
		return nil
	}
	// In "from 21 on April 7 to 15 on April 9" the 15 is no day.
	rest := text[len(m[0]):]
	if at := max(strings.Index(m[0], " to "), strings.Index(m[0], " and ")); at > 0 && m[4] == "" && (atoi(m[3]) <= atoi(m[2]) || continuesNumber().MatchString(rest)) {
		return datesOf(at, 0, monthNumber(name), atoi(m[2]))
	}
	return datesOf(len(m[0]), atoi(m[4]), monthNumber(name), atoi(m[2]), atoi(m[3]))
}

func monthNumber(name string) int {
	lower := strings.ToLower(name)
	return 1 + slices.IndexFunc(months, func(month string) bool { return strings.HasPrefix(month, lower) })
}

// datesOf returns a date for the first day, and one for a second day that is not 0. It returns nil for no real date.
func datesOf(end, year, month int, days ...int) []*value {
	var dates []*value
	for i, day := range days {
		if month < 1 || month > 12 || day > 31 {
			return nil
		}
		if i > 0 && day == 0 {
			break
		}
		v := &value{kind: date, end: end, moment: moment{year: year, month: month, day: day}}
		if year > 0 && day > 0 {
			v.weekday = 1 + (int(v.midnight().Weekday())+6)%7
		}
		dates = append(dates, v)
	}
	return dates
}

func readClock(text string) []*value {
	m := clockTime().FindStringSubmatch(text)
	hour, minute, half := atoi(m[1]), atoi(m[2]), strings.ToLower(m[4])
	if half == "" && !strings.Contains(m[0], ":") || hour > 24 || minute > 59 {
		return nil
	}
	at := moment{eitherHalf: hour >= 1 && hour <= 12 && m[1][0] != '0'}
	if half != "" && half[0] != 'o' {
		at.eitherHalf = false
		if hour %= 12; half[0] == 'p' {
			hour += 12
		}
	}
	at.minutes = hour%24*60 + minute
	at.zone, at.hasZone = zones[m[5]]
	return []*value{{kind: timeOfDay, end: len(m[0]), moment: at}}
}

// momentsAt returns the date and the time of day of an instant, in UTC.
func momentsAt(t time.Time) []*value {
	t = t.UTC()
	values := append(datesOf(0, t.Year(), int(t.Month()), t.Day()), &value{kind: timeOfDay, moment: moment{minutes: t.Hour()*60 + t.Minute(), hasZone: true}})
	values[0].text, values[1].text = t.Format(time.DateOnly), t.Format("15:04 MST")
	return values
}

func (m moment) midnight() time.Time {
	return time.Date(m.year, time.Month(m.month), m.day, 0, 0, 0, 0, time.UTC)
}

// sameDate reports whether other has the parts of the date that m has. Either may lack the year.
func (m moment) sameDate(other moment) bool {
	switch {
	case m.month == 0:
		return m.weekday == other.weekday
	case m.year > 0 && other.year > 0 && m.year != other.year:
		return false
	}
	swapped := (m.eitherOrder || other.eitherOrder) && m.month == other.day && m.day == other.month
	return swapped || m.month == other.month && (m.day == 0 || m.day == other.day)
}

func (m moment) sameClock(other moment) bool {
	apart := m.minutes - other.minutes
	if m.hasZone && other.hasZone {
		apart -= m.zone - other.zone
	}
	return apart%1440 == 0 || (m.eitherHalf || other.eitherHalf) && apart%720 == 0
}
