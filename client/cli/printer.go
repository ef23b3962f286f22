package cli

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
)

// printer writes text that anyone may have chosen: a label, a cloud's message, a proxy's answer.
type printer struct{ io.Writer }

func (p printer) line(format string, args ...any) {
	fmt.Fprintln(p, escape(fmt.Sprintf(format, args...)))
}

// table aligns the cells of its rows.
func (p printer) table(indent string, rows [][]string) {
	var aligned bytes.Buffer
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(columns, strings.Join(each(row, escape), "\t"))
	}
	columns.Flush()
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(p, indent+strings.TrimRight(line, " \n"))
	}
}

// section prints a table under a title, unless it has no rows.
func (p printer) section(title string, rows [][]string) {
	if len(rows) > 0 {
		p.line("")
		p.line("%s:", title)
		p.table("  ", rows)
	}
}

// hazardous reports whether a character could move a terminal's cursor or reorder its text, or
// is one that YAML refuses.
func hazardous(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == '\ufffe' || r == '\uffff'
}

// escape spells out hazardous characters, in the way that JSON and YAML read.
func escape(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if hazardous(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// escapeLines is escape for a text whose line breaks are its own.
func escapeLines(text string) string {
	return strings.Join(each(strings.Split(text, "\n"), escape), "\n")
}

// enumerate names the first few.
func enumerate(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// span writes a duration in its largest units.
func span(d time.Duration) string {
	switch d = max(0, d); {
	case d < 10*time.Minute:
		return d.Round(time.Second).String()
	case d < 2*time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dd", d/(24*time.Hour))
}

func lastUse(at time.Time) string {
	if at.IsZero() {
		return "never"
	}
	return span(time.Since(at)) + " ago"
}

func timestamp(t time.Time) string { return t.Local().Format(time.DateTime) }

func each[T, V any](items []T, convert func(T) V) []V {
	converted := make([]V, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
