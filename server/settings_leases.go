package server

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// LeaseSettings are the flags for leases and prices.
type LeaseSettings struct {
	LeaseWarning string   `default:"3d" placeholder:"DURATION" help:"How long before its lease ends a resource's team is warned; 3d unless set."`
	LeaseGrace   string   `default:"7d" placeholder:"DURATION" help:"Time from telling that a resource has expired to deleting it; 7d unless set."`
	Prices       []string `placeholder:"KEY=PRICE" help:"What one unit costs for an hour, or with /month for a month, such as vcpus=0.01,volume_gb=0.08/month."`
	Currency     string   `default:"USD" help:"What --prices are in."`

	terms  intake.LeaseTerms
	prices spec.Prices
}

func (s *LeaseSettings) read() error {
	duration := func(flag, text string, into *time.Duration) (err error) {
		if *into, err = spec.ParseDuration(text); err != nil && text != "" {
			return fmt.Errorf("%s: %w", flag, err)
		}
		return nil
	}
	errs := []error{duration("--lease-warning", s.LeaseWarning, &s.terms.Warning), duration("--lease-grace", s.LeaseGrace, &s.terms.Grace)}
	s.prices = spec.Prices{Hourly: map[string]float64{}, Currency: strings.TrimSpace(s.Currency)}
	if err := spec.CheckText(s.prices.Currency, 20); err != nil {
		errs = append(errs, fmt.Errorf("--currency: %w", err))
	}
	for _, entry := range s.Prices {
		if err := s.readPrice(strings.TrimSpace(entry)); err != nil {
			errs = append(errs, fmt.Errorf("--prices: %w", err))
		}
	}
	return errors.Join(errs...)
}

func (s *LeaseSettings) readPrice(entry string) error {
	key, text, _ := strings.Cut(entry, "=")
	figure, per, _ := strings.Cut(text, "/")
	key = strings.TrimSpace(key)
	hours := map[string]float64{"": 1, "hour": 1, "day": 24, "month": spec.HoursPerMonth}[strings.TrimSpace(per)]
	price, err := strconv.ParseFloat(strings.TrimSpace(figure), 64)
	switch _, twice := s.prices.Hourly[key]; {
	case entry == "":
	case err != nil || hours == 0 || price < 0 || price > 1e9 || math.IsNaN(price):
		return fmt.Errorf("%q is not a key and a price with a decimal point, such as vcpus=0.01 or volume_gb=0.08/month", infra.Clip(entry))
	case !slices.Contains(models.MeteredKeys, key):
		return fmt.Errorf("%q is not something that has a price%s", infra.Clip(key), infra.Suggest(key, models.MeteredKeys))
	case twice:
		return fmt.Errorf("%s is given twice", key)
	default:
		s.prices.Hourly[key] = price / hours
	}
	return nil
}
