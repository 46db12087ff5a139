package grounding

import "strings"

// This file holds the English that the comparing of claims with records needs.

// concepts gives one key to words that mean the same in the name of a field.
var concepts = func() map[string]string {
	m := map[string]string{}
	for line := range strings.Lines(`high max maximum highest peak
		low min minimum lowest
		temperature temp
		quantity qty
		average avg mean
		arrival arrive arrives arrived landing land lands arr
		departure depart departs leave leaves leaving dep
		start begin begins began
		end finish finishes
		expiry expire expires expiration
		failed failure failures fail
		passed pass passing
		precipitation precip
		memory mem ram
		bedroom beds bed
		bathroom baths bath
		cancelled canceled
		assignee assigned
		win wins won
		loss losses lost
		monday mon
		tuesday tue tues
		wednesday wed
		thursday thu thur thurs
		friday fri
		saturday sat
		sunday sun`) {
		words := strings.Fields(line)
		for _, w := range words {
			m[stem(w)] = stem(words[0])
		}
	}
	return m
}()

func concept(key string) string {
	if c, ok := concepts[key]; ok {
		return c
	}
	return key
}

// relation reads lines of the form "words: words", and relates each on the left to all on the right.
func relation(lines string) map[string][]string {
	m := map[string][]string{}
	for line := range strings.Lines(lines) {
		left, right, _ := strings.Cut(line, ":")
		for a := range strings.FieldsSeq(left) {
			for b := range strings.FieldsSeq(right) {
				m[concept(stem(a))] = append(m[concept(stem(a))], concept(stem(b)))
			}
		}
	}
	return m
}

var (
	// looseWords may stand for a word of a field's name. They excuse a claim, and never accuse one.
	looseWords = relation(`total amount due sum: price cost total amount pay bill charge fee balance value owe
		subtotal: total price cost
		price cost fee fare rate rent premium: price cost fee charge fare pay rate
		high low feels: temperature
		stars score: rating rated score
		rating: stars score
		available remaining stock: left available remaining free stock
		eta: arrival delivery due
		delivery delivered: arrival
		count quantity: total number
		created: opened placed filed made
		origin source sender departure start old previous prev before: from
		destination dest target recipient arrival end new current after: to`)

	// excluded gives the states that cannot hold together with a state.
	excluded = relation(`pending processing queued preparing draft: shipped delivered completed approved cancelled rejected failed confirmed paid published resolved succeeded refunded
		shipped transit dispatched: delivered cancelled processing pending lost returned
		delivered: cancelled pending processing transit lost
		cancelled: shipped delivered confirmed active scheduled completed delayed
		delayed: cancelled
		confirmed booked scheduled: cancelled pending waitlisted completed
		approved accepted granted: rejected denied declined pending refused
		rejected denied declined: approved accepted granted pending succeeded successful
		success successful succeeded passed completed ok: failed pending cancelled error broken
		failed error: succeeded successful successfully passed completed green
		open: closed resolved fixed merged
		closed resolved merged: open pending unresolved
		active enabled: inactive disabled suspended expired cancelled paused
		inactive disabled suspended expired paused: active enabled valid
		healthy running online operational: unhealthy stopped offline degraded crashed failed
		unhealthy stopped offline degraded crashed: healthy online operational normally fine
		paid settled: unpaid overdue outstanding pending
		unpaid overdue: paid settled
		locked: unlocked
		unlocked: locked
		sunny clear: rain rainy snow snowy cloudy overcast stormy
		rain rainy snow snowy overcast cloudy: sunny clear
		high critical urgent severe: low minor normal mild
		low minor mild: high critical urgent severe normal
		normal: high low elevated abnormal
		positive: negative
		negative: positive`)

	// contraries say that a true or false field, named by the word on the left, has the other value.
	contraries = relation(`enabled active: disabled inactive deactivated suspended
		disabled: enabled
		available stock: sold backordered
		paid: outstanding overdue
		open: closed shut
		closed: open
		online connected: offline disconnected
		success successful passed: failed
		required: optional
		public: private
		private: public
		valid: invalid expired
		allowed permitted: forbidden prohibited banned
		included: excluded
		approved: rejected denied`)
	// stateWords end the name of a true or false field without saying what it is about.
	stateWords = stems(`enabled available included allowed required active supported permitted needed friendly flag`)
	// absences say that what their clause is about does not hold.
	absences = set(`off out disabled unavailable excluded missing extra optional inactive prohibited forbidden banned pending awaiting absent free`)

	// successes say that an action worked.
	successes = set(`successfully successful succeeded`)
	// possibilities make a sentence a suggestion.
	possibilities = set(`could might should consider try recommend suggest`)

	moneyWords = stems(`price cost fee fare balance subtotal salary rent revenue`)
	particles  = set(`out fi`)
	// halfway words say neither that a state holds nor that it does not.
	halfway = set(`partly partially half almost nearly hardly barely rather instead`)

	idWords   = set(`id ids number no num code ref sku zip port version pin phone`)
	timeWords = set(`time timestamp ts at date created updated expires start end dt sunrise sunset epoch modified due`)

	links        = set(`is are was were be been of at a an the on now currently still just only exactly stands comes came sits`)
	prepositions = set(`of for in on at from to by across`)
	fromWord     = set(`from`)
	toWord       = set(`to`)
	obliging     = set(`has have had yet going about set plan plans try trying`)
	participles  = set(`done made taken given sent run found kept held set shown`)
	conditions   = set(`if once when unless until whether should`)
	supposing    = set(`will would should could may might must shall if once until when whether unless need needs expected due before after want
		wait waiting awaiting previously originally earlier ll`)
	// qualifiers make a value something other than the field that is named beside it.
	qualifiers = set(`before after without excluding including plus minus less per each apiece than if would could instead except remaining left rest other another
		extra additional more combined together altogether average typical usually normally last next previous new old originally up down by
		compared unlike respectively between`)

	// losses make a number negative, and gains make it positive.
	losses = stems(`down below under minus negative fell fall fallen drop dropped decrease decline lower less fewer loss lost lose slipped dipped shed slid
		sank shrank cut reduced reduction deficit short overdrawn overdraft owe owed debt spent spend paid pay payment charge charged debit withdrew withdrawal
		withdrawn purchase expense cost bought refund discount off behind early earlier freezing west south out used sent exported red`)
	gains = stems(`up above plus positive rose rise risen gain gained increase grew grown growth higher climbed jumped profit surplus received
		deposit deposited credited earned ahead`)
	falls = stems(`down fell fallen drop dropped decrease decreased decline declined slipped dipped shrank lost loss`)

	lowerBounds = set(`over above exceeds exceeding least more greater higher longer`)
	upperBounds = set(`under below within most less fewer lower shorter`)
	roughly     = set(`about around approximately roughly nearly almost some circa approx close`)

	sumCues = stems(`total totals together combined altogether all sum overall both across comes add adds plus including included with between
		after brings makes bill spent cost`)
	differenceCues = stems(`more less fewer left remaining remain remains rest difference by up down above below over under than short ahead behind after before
		rose fell drop dropped increase decrease grew gain lost save saving saved cheaper higher lower longer shorter faster slower later earlier late early
		delay delayed gap lead margin spare free available still need leaves leaving net profit without excluding apart off change extra away
		takes took lasts lasted duration long stay lasting ago spread range unspent unused outside
		warmer colder hotter cooler heavier lighter older younger larger smaller bigger taller closer further farther pricier better worse beat won`)
	rateCues = stems(`per each average mean times apiece split every typical median`)
)

// An ordering is what a word such as "cheaper" says of the fields whose names have one of its words.
type ordering struct {
	// sign is 1 if the word means a larger number.
	sign        float64
	superlative bool
	words       []string
}

var orderings = func() map[string]ordering {
	m := map[string]ordering{}
	for line := range strings.Lines(`pricier priciest cheaper cheapest: price cost fare fee total amount rent cents rate
		warmer warmest colder coldest: temperature high
		hotter hottest cooler coolest: temperature high
		slower slowest faster fastest: duration time latency minutes
		longer longest shorter shortest: duration length minutes distance
		farther farthest closer closest: distance
		further furthest nearer nearest: distance
		heavier heaviest lighter lightest: weight
		older oldest younger youngest: age
		larger largest smaller smallest: size area amount bytes
		bigger biggest smaller smallest: size area amount bytes
		better best worse worst: rating score stars
		higher highest lower lowest:
		more most fewer fewest:
		more most less least:`) {
		left, right, _ := strings.Cut(line, ":")
		var words []string
		for w := range strings.FieldsSeq(right) {
			words = append(words, concept(stem(w)))
		}
		for i, w := range strings.Fields(left) {
			m[w] = ordering{sign: float64(1 - i/2*2), superlative: i%2 == 1, words: words}
		}
	}
	return m
}()
