package web

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// loadChart draws connections and servers on one scale, on which a server is its share of
// connections: so the pool is big enough wherever its line is above the load. Its paths are in percent.
type loadChart struct {
	*spec.Autoscale
	// samples has at least one.
	samples []models.Sample
	end     time.Time
	length  time.Duration
	// servers is the top of the scale, and is a multiple of axisParts.
	servers int
}

func newLoadChart(a *spec.Autoscale, samples []models.Sample, now time.Time) loadChart {
	c := loadChart{Autoscale: a, samples: samples, end: now, length: models.SampleLife}
	for _, length := range []time.Duration{20 * time.Minute, 8 * time.Minute} {
		if now.Sub(samples[0].TakenAt) <= length {
			c.length = length
		}
	}
	for _, s := range samples {
		c.servers = max(c.servers, s.Replicas, s.Connections/a.ConnectionsPerServer)
	}
	c.servers += axisParts - c.servers%axisParts
	return c
}

func (c loadChart) x(t time.Time) float64 { return 100 - 100*c.end.Sub(t).Seconds()/c.length.Seconds() }

func (c loadChart) y(connections int) float64 {
	return 100 - 100*float64(connections)/float64(c.servers*c.ConnectionsPerServer)
}

// until is how long a sample stands: up to the next one, unless that leaves a gap.
func (c loadChart) until(i int) (end time.Time, gap bool) {
	if end = c.end; i+1 < len(c.samples) {
		end = c.samples[i+1].TakenAt
	}
	if end.Sub(c.samples[i].TakenAt) > models.SampleGap {
		return c.samples[i].TakenAt.Add(models.SampleInterval), true
	}
	return end, false
}

// paths are steps, since nothing is known of the time between two readings.
func (c loadChart) paths() (load, size, missing string) {
	var loads, sizes, gaps strings.Builder
	move := "M"
	for i, s := range c.samples {
		end, gap := c.until(i)
		from, to := c.x(s.TakenAt), c.x(end)
		if s.Problem == "" {
			fmt.Fprintf(&loads, "M%.2f 100V%.2fH%.2fV100z", from, c.y(s.Connections), to)
		} else {
			fmt.Fprintf(&gaps, "M%.2f 100V0H%.2fV100z", from, to)
		}
		fmt.Fprintf(&sizes, "%s%.2f %.2fH%.2f", move, from, c.y(s.Replicas*c.ConnectionsPerServer), to)
		if move = "L"; gap {
			move = "M"
		}
	}
	return loads.String(), sizes.String(), gaps.String()
}

// description is the chart for those who cannot see it.
func (c loadChart) description() string {
	var sizes, loads []int
	for _, s := range c.samples {
		if sizes = append(sizes, s.Replicas); s.Problem == "" {
			loads = append(loads, s.Connections)
		}
	}
	text := fmt.Sprintf("In the last %.0f minutes the pool had from %d to %s, and ", c.length.Minutes(), slices.Min(sizes), counted(slices.Max(sizes), "server"))
	if len(loads) == 0 {
		return text + "no statistics."
	}
	return text + fmt.Sprintf("from %d to %s.", slices.Min(loads), counted(slices.Max(loads), "active connection"))
}

// turns lists, newest first, the last reading and those at which the size changed or statistics came or went.
func (c loadChart) turns() (turns []models.Sample) {
	for i, s := range slices.Backward(c.samples) {
		if i == 0 || len(turns) == 0 || s.Replicas != c.samples[i-1].Replicas || (s.Problem == "") != (c.samples[i-1].Problem == "") {
			turns = append(turns, s)
		}
	}
	return turns
}

func axisPercent(part int) string { return fmt.Sprint(100*part/axisParts, "%") }

func (c loadChart) timeLabel(part int) string {
	if part == axisParts {
		return "now"
	}
	return fmt.Sprintf("−%.0f min", c.length.Minutes()*float64(axisParts-part)/axisParts)
}

// shortFigure fits the margin of an axis.
func shortFigure(n int) string {
	if n < 10_000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%.0fk", float64(n)/1000)
}
