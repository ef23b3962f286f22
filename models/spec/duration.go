package spec

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// ParseDuration reads a positive duration such as 90s, 15m, 1h30m or 7d.
func ParseDuration(text string) (time.Duration, error) {
	text = strings.TrimSpace(text)
	duration, err := time.ParseDuration(text)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		var count uint64
		count, err = strconv.ParseUint(days, 10, 16)
		duration = time.Duration(count) * 24 * time.Hour
	}
	if err != nil || duration <= 0 {
		return 0, fmt.Errorf("%q is not a duration such as 90s, 15m or 7d", infra.Clip(text))
	}
	return duration, nil
}

const day = 24 * time.Hour

// FormatDuration writes what ParseDuration reads, as briefly as it can, and "" for 0.
func FormatDuration(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d%day == 0:
		return fmt.Sprintf("%dd", d/day)
	case d%time.Hour == 0:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d%time.Minute == 0:
		return fmt.Sprintf("%dm", d/time.Minute)
	default:
		return d.String()
	}
}
