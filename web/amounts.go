package web

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// amountLabels names the keys of quotas and limits.
var amountLabels = map[string]string{
	"servers": "Servers", "vcpus": "vCPUs", "ram_gb": "Memory in GB", "volume_gb": "Volumes in GB",
	"public_ips": "Public addresses", "identities": "Identities", "vlans": "VLANs",
}

// amounts reads a field for each key, which is nil where it is empty. Faults are located under `at`.
func (f *form) amounts(prefix string, keys []string, at string, faults *models.Faults) map[string]*int {
	amounts := map[string]*int{}
	for _, key := range keys {
		text := strings.TrimSpace(f.Get(prefix + key))
		switch amount, err := strconv.Atoi(text); {
		case text == "":
			amounts[key] = nil
		case err != nil:
			faults.Add(at+prefix+key, "%q is not a whole number", infra.Clip(text))
		default:
			amounts[key] = &amount
		}
	}
	return amounts
}

func (f *form) setAmounts(prefix string, amounts spec.Amounts) {
	for key, amount := range amounts {
		f.Set(prefix+key, strconv.Itoa(amount))
	}
}

// usedFigure has a decimal only where memory needs one.
func usedFigure(amount float64) string { return strings.TrimSuffix(fmt.Sprintf("%.1f", amount), ".0") }

// limitRows has a row for every key, with a Limit of -1 where the team has none.
func limitRows(team *models.Team, used spec.Usage) (rows []quotaRow) {
	for _, key := range spec.LimitKeys {
		row := quotaRow{
			Quota: infra.Quota{Name: key, Used: int(math.Ceil(used[key])), Limit: -1},
			label: amountLabels[key], figures: usedFigure(used[key]) + ", no limit", tone: info,
		}
		if limit, limited := team.Limits[key]; limited {
			row.Limit, row.figures = limit, fmt.Sprintf("%s of %d", usedFigure(used[key]), limit)
			row.tone = fullness(row.Quota)
		}
		if row.Limit == 0 && row.Used == 0 {
			row.figures = "None allowed"
		}
		rows = append(rows, row)
	}
	return rows
}

// atLimit says so if the team may have no more of something.
func (s *surroundings) atLimit(key string) string {
	if limit, limited := s.team.Limits[key]; limited && s.used[key] >= float64(limit) {
		return fmt.Sprintf("%s: the team has %s, and may have %d. An admin of the portal can raise that in the team's settings.", amountLabels[key], usedFigure(s.used[key]), limit)
	}
	return ""
}
