package web

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/slipway-portal/slipway/models"
)

// usageChart has a bar for each period: its cost, or how much was in use on average.
type usageChart struct {
	title string
	bars  []usageBar
	// top is the figure at the top of the axis.
	top float64
}

type usageBar struct {
	value float64
	// label is for the axis, and is empty on all but a few.
	label, title string
}

func (v usageView) chart() usageChart {
	const labels = 4
	c := usageChart{title: amountLabels[v.measure] + ", on average in each " + v.query.Step}
	if v.measure == costMeasure {
		c.title = "Cost in " + v.prices.Currency + ", for each " + v.query.Step
	}
	every, values := (len(v.periods)+labels-1)/labels, []float64{0}
	for i, period := range v.periods {
		bar := usageBar{value: period.Hours[v.measure] / period.End.Sub(period.Start).Hours()}
		if v.measure == costMeasure {
			bar.value = v.prices.Of(period.Hours)
		}
		if bar.title = v.periodName(period) + ": " + decimalFigure(bar.value); i%every == every/2 {
			bar.label = period.Start.Format(map[string]string{"hour": "Mon 15:04", "day": "Jan 2", "month": "Jan 2006"}[v.query.Step])
		}
		c.bars, values = append(c.bars, bar), append(values, bar.value)
	}
	c.top = axisParts * roundStep(slices.Max(values)/axisParts)
	return c
}

// roundStep is the least of 1, 2, 5, 10 and so on, or of their hundredths, that is at least so much.
func roundStep(least float64) float64 {
	if least == 0 {
		return 1
	}
	for power := 0.01; ; power *= 10 {
		for _, factor := range []float64{1, 2, 5} {
			if factor*power >= least {
				return factor * power
			}
		}
	}
}

func (v usageView) periodName(period models.Use) string {
	return period.Start.Format(map[string]string{"hour": "Jan 2, 15:04 MST", "day": "Jan 2, 2006", "month": "January 2006"}[v.query.Step])
}

// across is the place of so many bars, from the left.
func (c usageChart) across(bars float64) string { return share(bars / float64(len(c.bars))) }

func share(fraction float64) string { return fmt.Sprintf("%.3f%%", 100*fraction) }

func (c usageChart) axisLabel(i int) string {
	value := c.top * float64(axisParts-i) / axisParts
	if value >= 100 {
		return shortFigure(int(math.Round(value)))
	}
	return strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64)
}

// decimalFigure has decimals only where they matter.
func decimalFigure(amount float64) string {
	if amount >= 100 {
		return figure(int(math.Round(amount)))
	}
	return strconv.FormatFloat(math.Round(amount*100)/100, 'f', -1, 64)
}
