package spec

import "math"

// HoursPerMonth is a twelfth of a year.
const HoursPerMonth = 730

// Prices are the operator's, for estimates. The zero value has none.
type Prices struct {
	// Hourly is what one unit costs for an hour, keyed as a team's limits.
	Hourly   map[string]float64
	Currency string
}

// Set reports whether anything has a price.
func (p Prices) Set() bool { return len(p.Hourly) > 0 }

// Of is the cost of so many unit-hours.
func (p Prices) Of(hours Usage) (cost float64) {
	for _, key := range LimitKeys {
		cost += hours[key] * p.Hourly[key]
	}
	return Rounded(cost)
}

// Monthly is the cost of having so much for a month.
func (p Prices) Monthly(use Usage) float64 {
	hours := Usage{}
	for key, amount := range use {
		hours[key] = amount * HoursPerMonth
	}
	return p.Of(hours)
}

// Rounded drops the noise that sums of fractions gather.
func Rounded(figure float64) float64 {
	if figure = math.Round(figure*1e6) / 1e6; figure == 0 {
		return 0 // and not -0
	}
	return figure
}
