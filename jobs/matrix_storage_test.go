package jobs_test

import (
	"fmt"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func bucket(s spec.Bucket) intake.Item { return item("files", &s) }

func database(edit func(*spec.Database)) intake.Item {
	s := &spec.Database{Flavor: "m1.small", SizeGB: 1, Network: "net"}
	if edit != nil {
		edit(s)
	}
	return item("db", s)
}

func using(names ...string) intake.Item { return server("vm", func(s *spec.Server) { s.Uses = names }) }

func containerAsAsked(want *infra.Container, headers map[string]any) bool {
	var readers, quota any
	if want.Public {
		readers = ".r:*"
	}
	if want.QuotaGB > 0 {
		quota = fmt.Sprint(want.QuotaGB << 30)
	}
	return headers["X-Container-Read"] == readers && headers["X-Container-Meta-Quota-Bytes"] == quota && headers["X-Container-Meta-Temp-Url-Key"] != nil
}

func databaseAsAsked(want *infra.Database, view map[string]any) bool {
	disk, _ := view["volume"].(map[string]any)
	return view["status"] == "ACTIVE" && disk["size"] == float64(want.SizeGB)
}
