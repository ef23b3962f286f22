package simcloud

import "time"

// Each service writes times in its own way, some in two.
const (
	seconds  = "2006-01-02T15:04:05"
	secondsZ = "2006-01-02T15:04:05Z"
	microsZ  = "2006-01-02T15:04:05.000000Z"
	micros   = "2006-01-02T15:04:05.000000"
)

// stamp formats a time, or is null if it is zero.
func stamp(t time.Time, layout string) any {
	if t.IsZero() {
		return nil
	}
	return t.Truncate(time.Second).Format(layout)
}

// parseTime reads ISO 8601, in UTC unless it names a zone.
func parseTime(s string) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, s); err == nil {
		return t.UTC(), nil
	}
	return time.Parse(seconds, s)
}

func nullable(s string) any {
	if s == "" {
		return nil
	}
	return s
}

// list is s, as [] rather than null when it is empty.
func list[T any](s []T) []T {
	if s == nil {
		return []T{}
	}
	return s
}

func mapped[T, U any](s []T, f func(T) U) []U {
	out := make([]U, len(s))
	for i, v := range s {
		out[i] = f(v)
	}
	return out
}

func link(rel, href string) object { return object{"rel": rel, "href": href} }

// dict is m, as {} rather than null when it is empty.
func dict[T any](m map[string]T) map[string]T {
	if m == nil {
		return map[string]T{}
	}
	return m
}
