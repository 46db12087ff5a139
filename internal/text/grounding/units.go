package grounding

import (
	"slices"
	"strconv"
	"strings"
)

// A unit converts a number to the base unit of its dimension. A unit without a
// dimension is a plain multiplier, and one with a factor of 0 has an unknown scale.
type unit struct {
	dimension      string
	factor, offset float64
}

const (
	money       = "money"
	share       = "share"
	duration    = "time"
	temperature = "temperature"
)

var (
	noUnit     = []unit{{factor: 1}}
	majorUnit  = unit{dimension: money, factor: 1}
	minorUnit  = unit{dimension: money, factor: 0.01}
	asFraction = unit{dimension: share, factor: 1}
	inSeconds  = unit{dimension: duration, factor: 1}
	inMinutes  = unit{dimension: duration, factor: 60}
	inDays     = unit{dimension: duration, factor: 86400}
)

// convert expresses n in another unit. A number without a dimension keeps its digits.
func convert(n float64, from, to unit) (float64, bool) {
	switch {
	case from.dimension == "" && to.dimension == "":
		return n * from.factor / to.factor, true
	case from.dimension == "":
		return n * from.factor, true
	case to.dimension == "":
		return n / to.factor, true
	case from.dimension != to.dimension:
		return 0, false
	case from.factor == 0 || to.factor == 0:
		return n, true
	}
	return (n*from.factor + from.offset - to.offset) / to.factor, true
}

// unitNames gives the units that a spelling may mean. Each line is a dimension, a factor and spellings.
var unitNames = func() map[string][]unit {
	names := map[string][]unit{}
	for line := range strings.Lines(`length 1 m, meter, metre
		length 1000 km, kilometer, kilometre
		length 0.01 cm, centimeter, centimetre
		length 0.001 mm, millimeter, millimetre
		length 1609.344 mi, mile
		length 0.3048 ft, foot, feet
		length 0.0254 inch, inches
		length 0.9144 yd, yard
		area 1 m2, m², sqm, sq m, square meter, square metre
		area 0.09290304 sqft, sq ft, square foot, square feet
		area 10000 ha, hectare
		area 4046.856 acre
		mass 1 kg, kilo, kilogram
		mass 0.001 g, gram
		mass 0.000001 mg, milligram
		mass 0.000000001 mcg, µg, microgram
		mass 1000 tonne, ton
		mass 0.45359237 lb, lbs, pound
		mass 0.02834952 oz, ounce
		volume 1 l, liter, litre
		volume 0.001 ml, milliliter, millilitre
		volume 3.785412 gal, gallon
		time 0.001 ms, millis, millisecond
		time 1 s, sec, second
		time 60 m, min, minute
		time 3600 h, hr, hour
		time 86400 d, day, night, business day, working day
		time 604800 wk, week
		time 2629800 mo, month
		time 31557600 yr, year
		speed 1 m/s, mps, meters per second, metres per second
		speed 0.2777778 km/h, kmh, kph, kmph, km per hour, kilometers per hour, kilometres per hour
		speed 0.44704 mph, miles per hour, miles an hour
		speed 0.514444 kt, knot
		data 1 byte
		data 1e3 kb, kilobyte
		data 1e6 mb, megabyte
		data 1e9 gb, gigabyte, gig
		data 1e12 tb, terabyte
		data 1024 kb, kilobyte, kib
		data 1048576 mb, megabyte, mib
		data 1073741824 gb, gigabyte, gig, gib
		data 1099511627776 tb, terabyte, tib
		energy 1 wh
		energy 1e3 kwh, kilowatt-hour, kilowatt hour
		energy 1e6 mwh
		power 1 w, watt
		power 1e3 kw, kilowatt
		power 1e6 mw, megawatt
		pressure 100 hpa, mbar
		pressure 1e3 kpa
		pressure 1e5 bar
		pressure 6894.757 psi
		share 0.01 %, percent, per cent, pct, percentage, percentage point
		share 0.0001 bps, basis point
		money 0.01 cent, ¢, pence, minor
		temperature 0 °, degree`) {
		parts := strings.SplitN(strings.TrimSpace(line), " ", 3)
		factor, _ := strconv.ParseFloat(parts[1], 64)
		for name := range strings.SplitSeq(parts[2], ", ") {
			u := unit{dimension: parts[0], factor: factor}
			names[name] = append(names[name], u)
			if len(name) > 2 || name == "hr" {
				names[name+"s"] = append(names[name+"s"], u)
			}
		}
	}
	for scale, u := range map[string]unit{"celsius": {temperature, 1, 0}, "fahrenheit": {temperature, 5.0 / 9, -160.0 / 9}} {
		for _, prefix := range []string{"", "°", "° ", "º", "degrees ", "degree "} {
			names[prefix+scale], names[prefix+scale[:1]] = []unit{u}, []unit{u}
		}
	}
	names["kelvin"] = []unit{{temperature, 1, -273.15}}
	names["m"] = append(names["m"], unit{factor: 1e6})
	names["pounds"] = append(names["pounds"], majorUnit)
	return names
}()

// currencies gives the codes that a sign, a word or a code may mean.
var currencies = func() map[string]string {
	const dollars, crowns = "usd cad aud nzd sgd hkd mxn", "nok sek dkk isk czk"
	names := map[string]string{
		"$": dollars, "dollar": dollars, "dollars": dollars, "us dollars": "usd", "canadian dollars": "cad", "australian dollars": "aud",
		"€": "eur", "euro": "eur", "euros": "eur", "£": "gbp", "pounds": "gbp", "¥": "jpy cny", "yen": "jpy", "yuan": "cny",
		"₹": "inr", "rupees": "inr", "kr": crowns, "kroner": crowns, "kronor": crowns, "francs": "chf", "pesos": "mxn", "₩": "krw",
	}
	for code := range strings.FieldsSeq(dollars + " " + crowns + " eur gbp jpy cny inr chf krw brl pln zar aed") {
		names[code] = code
	}
	return names
}()

// sameCurrency reports whether two lists of codes have one in common. An empty list agrees with any.
func sameCurrency(a, b string) bool {
	return a == "" || b == "" || slices.ContainsFunc(strings.Fields(a), func(code string) bool { return strings.Contains(b, code) })
}

// unitOfName reads the unit and currency that a field's name holds, as in "wind_kph" or "price_usd_cents".
func unitOfName(words []string) (units []unit, currency string) {
	for i, w := range words {
		if i > 0 && (words[i-1] == "per" || words[i-1] == "last" || words[i-1] == "of" || isDigit(words[i-1][0])) {
			continue
		}
		last := i == len(words)-1
		switch {
		case len(currencies[w]) == 3 && w != "pounds":
			currency = currencies[w]
		case scales[strings.TrimSuffix(w, "s")] > 0 && i > 0:
			return []unit{{factor: scales[strings.TrimSuffix(w, "s")]}, {factor: 1}}, currency
		case calendarWords[w], len(w) == 1 && (!last || i == 0), w == "min" && (!last || i == 0):
		case w == "min" || w == "m": // also a minimum, or millions
			units = append(slices.Clone(unitNames[w]), unit{factor: 1})
		case unitNames[w] != nil:
			units = unitNames[w]
		}
	}
	if units == nil && currency != "" {
		units = []unit{majorUnit}
	}
	return units, currency
}

// calendarWords name a point in time when they are a field's name, or are otherwise no unit there.
var calendarWords = set(`year month week day hour minute second night bar degree`)
