package telemetry

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/slipway-portal/slipway/models"
)

const (
	readTimeout = 5 * time.Second // half of Prometheus's default for a scrape
	// A reading serves for this many times as long as it took, so scrapes take a twentieth of one connection.
	readingLife    = 20
	maxReadingLife = time.Minute
)

var (
	databaseUp = prometheus.NewDesc("slipway_database_up", "Whether this process could read the database.", nil, nil)
	unfinished = prometheus.NewDesc("slipway_requests", "Unfinished requests of the whole portal.", []string{"state", "reason"}, nil)
	oldestAge  = prometheus.NewDesc("slipway_oldest_request_age_seconds", "Age of the oldest such request, or 0.", []string{"state", "reason"}, nil)
	stuck      = prometheus.NewDesc("slipway_stuck_requests", "Requests of the whole portal with no progress for --stuck-after.", nil, nil)
	signedIn   = prometheus.NewDesc("slipway_cloud_signed_in", "Whether the last sign-in to the cloud worked.", []string{"cloud"}, nil)
	paused     = prometheus.NewDesc("slipway_cloud_paused", "Whether an admin has paused the cloud.", []string{"cloud"}, nil)
)

// standings reads the whole portal's state from the database, when it is scraped. So every replica
// reports the same, and a restart loses nothing.
type standings struct {
	store   *models.Store
	monitor models.Monitor
	log     *slog.Logger

	mu      sync.Mutex
	reading []prometheus.Metric
	staleAt time.Time
}

func (*standings) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{databaseUp, unfinished, oldestAge, stuck, signedIn, paused} {
		out <- desc
	}
}

func (s *standings) Collect(out chan<- prometheus.Metric) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.store.Now().Before(s.staleAt) {
		s.refresh()
	}
	for _, metric := range s.reading {
		out <- metric
	}
}

// refresh does not fail the scrape, whose other figures matter most when the database is away.
func (s *standings) refresh() {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	begun := time.Now()
	reading, err := s.read(s.store.Read(ctx))
	life := min(readingLife*time.Since(begun), maxReadingLife)
	if err != nil {
		s.log.Error("cannot read the database for a scrape", "error", err)
		reading, life = nil, min(life, readTimeout)
	}
	s.reading = slices.Concat(reading, []prometheus.Metric{truth(databaseUp, err == nil && s.store.Outage() == nil)})
	s.staleAt = s.store.Now().Add(life)
}

func (s *standings) read(db models.Reader) (reading []prometheus.Metric, err error) {
	census, err := db.Census()
	if err != nil {
		return nil, err
	}
	var eldest time.Duration
	for _, state := range models.RequestStates {
		if slices.Contains(endings, state) {
			continue
		}
		for _, reason := range slices.Concat([]models.Reason{""}, models.Reasons) {
			var age time.Duration
			heads := census[models.Standing{State: state, Reason: reason}]
			if heads.Count > 0 {
				age = max(0, db.Time().Sub(heads.Oldest))
			}
			if reason != models.ReasonApproval {
				eldest = max(eldest, age)
			}
			labels := []string{string(state), cmp.Or(string(reason), "none")}
			reading = append(reading, gauge(unfinished, float64(heads.Count), labels...), gauge(oldestAge, age.Seconds(), labels...))
		}
	}
	trouble := new(models.Trouble)
	if eldest >= s.monitor.StuckAfter { // or else none can be stuck, and the costliest reading is spared
		if trouble, err = db.Trouble(s.monitor); err != nil {
			return nil, err
		}
	}
	clouds, err := db.Clouds()
	for _, cloud := range clouds {
		reading = append(reading, truth(signedIn, cloud.ProjectID != "" && cloud.Problem == "", cloud.Name), truth(paused, cloud.PausedAt != nil, cloud.Name))
	}
	return append(reading, gauge(stuck, float64(trouble.Stuck))), err
}

func gauge(desc *prometheus.Desc, value float64, labels ...string) prometheus.Metric {
	return prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
}

func truth(desc *prometheus.Desc, holds bool, labels ...string) prometheus.Metric {
	if holds {
		return gauge(desc, 1, labels...)
	}
	return gauge(desc, 0, labels...)
}
