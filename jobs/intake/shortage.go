package intake

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// Room is kept for a request in the line until it has come no nearer to fitting for this long.
const placeKept = 15 * time.Minute

type shortage struct {
	models.Demand
	level
}

type shortages []shortage

// hopeless reports whether only a larger quota would do.
func (s shortage) hopeless() bool { return s.Needs > s.limit }

func (s shortage) words() string {
	amount := s.Needs
	if amount == 0 {
		amount = s.Reserves
	}
	if s.hopeless() {
		return fmt.Sprintf("it needs %s, and the whole quota is %d", infra.QuotaAmount(s.Quota, amount), s.limit)
	}
	taken := []string{fmt.Sprint(s.used, " in use")}
	if s.reserved > 0 {
		taken = append(taken, fmt.Sprint(s.reserved, " reserved for requests under way"))
	}
	if s.ahead > 0 {
		taken = append(taken, fmt.Sprint(s.ahead, " kept for requests ahead of it"))
	}
	return fmt.Sprintf("it needs %s, and the quota of %d has %d left (%s)",
		infra.QuotaAmount(s.Quota, amount), s.limit, max(0, s.limit-s.used-s.reserved-s.ahead), strings.Join(taken, ", "))
}

// words has a sentence for each project.
func (short shortages) words() string {
	var text strings.Builder
	for i, s := range short {
		if i > 0 && s.Cloud == short[i-1].Cloud && s.Region == short[i-1].Region && s.Identity == short[i-1].Identity {
			text.WriteString("; " + s.words())
			continue
		}
		if i > 0 {
			text.WriteString(". ")
		}
		fmt.Fprintf(&text, "There is no room in %s on %s, %s: %s", projectWords(Item{Identity: s.Identity}), s.Cloud, s.Region, s.words())
	}
	return text.String() + "."
}

// note writes on a ticket what its request is short of. Those behind must leave it room in just those
// quotas, so that small requests cannot starve it, unless that would be for nothing.
func (short shortages) note(ticket *models.Ticket, now time.Time) {
	first := short[0]
	ticket.Cloud, ticket.Region, ticket.Service, ticket.Detail = first.Cloud, first.Region, infra.QuotaService(first.Quota), short.words()
	if ticket.Claims = nil; slices.ContainsFunc(short, shortage.hopeless) {
		ticket.Shortfall, ticket.KeepsUntil = 0, ticket.Since
		return
	}
	var shortfall float64
	for _, s := range short {
		ticket.Claims = append(ticket.Claims, s.Demand)
		shortfall += float64(s.Reserves+s.used+s.reserved+s.ahead-s.limit) / float64(s.Reserves)
	}
	if ticket.Shortfall == 0 || shortfall < ticket.Shortfall {
		ticket.Shortfall, ticket.KeepsUntil = shortfall, now.Add(placeKept)
	}
}

// wantReadings has each of the portal's quotas that is short read again, once its reading is this old.
func (short shortages) wantReadings(tx *models.Tx, clouds models.Clouds, age time.Duration) {
	for _, s := range short {
		if _, offering := readingOf(clouds, s.QuotaKey); s.Identity == "" && offering != nil && offering.Problem == "" {
			tx.WantChore(models.ChoreKey{Task: models.TaskSurvey, Cloud: s.Cloud, Region: s.Region, Service: offering.Service}, offering.ReadAt.Add(age))
		}
	}
}
