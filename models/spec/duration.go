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
