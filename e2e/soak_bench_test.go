package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

var soakFor = flag.Duration("soak-for", time.Hour, "how long the soak lasts")

// BenchmarkASoak has people make, watch and delete servers, and compares the portal's memory, goroutines
// and file in the last quarter of the time with those in the second. History is kept for a day at
// least, so rows are backdated by two once they are five minutes old, and the pruning is made due.
func BenchmarkASoak(b *testing.B) {
	const people, readings = 10, 60
	for b.Loop() {
		l := startLoaded(b, simcloud.Options{}, "--keep-history", "1d")
		files, err := filepath.Glob(filepath.Join(l.dir, "*", "slipway.db"))
		must(b, err)
		var over atomic.Bool
		left := make(chan struct{})
		person := signedIn(b, l.portal)
		go func() {
			defer close(left)
			together(people, func(int) {
				for !over.Load() && !b.Failed() {
					l.liveThroughAServer(b, person)
				}
			})
		}()
		gauges := map[string][]float64{}
		for range readings {
			<-time.After(*soakFor / readings)
			backdate(b, files[0], *soakFor/12)
			reading := l.vitals(files[0])
			fmt.Println(l.asked.Load(), "servers so far:", reading)
			for name, value := range reading {
				gauges[name] = append(gauges[name], value)
			}
		}
		over.Store(true)
		<-left
		for name, values := range gauges {
			reportRatio(b, "mean", "late-"+name, mean(values[readings*3/4:]), "early-"+name, mean(values[readings/4:readings/2]))
		}
		b.ReportMetric(float64(l.asked.Load()), "servers")
	}
}

func (l *loaded) liveThroughAServer(b *testing.B, person *http.Client) {
	b.Helper()
	socket := dial(b, l.url+"/api/v1/events")
	defer socket.Close()
	n := l.asked.Add(1)
	var accepted request
	l.api(http.MethodPost, "/teams/default/requests", fmt.Sprintf(`
- {name: disk-%[1]d, kind: volume, spec: {size_gb: 1}}
- {name: vm-%[1]d, kind: server, labels: {run: r%[1]d}, spec: {flavor: m1.tiny, image: debian-12, network: net, volumes: [disk-%[1]d]}}`, n),
		&accepted, fmt.Sprint("Idempotency-Key: soak-", n))
	l.succeed(accepted)
	for _, page := range []string{"", "/resources", fmt.Sprint("/resources/vm-", n)} {
		l.send(person, http.MethodGet, "/teams/default"+page, "", http.StatusOK)
	}
	l.succeed(l.apply(fmt.Sprintf("{action: delete, resources: [{name: vm-%[1]d}, {name: disk-%[1]d}]}", n)))
}

func backdate(b *testing.B, file string, age time.Duration) {
	b.Helper()
	now, s := time.Now().UTC(), connectSeeder(b, "sqlite3", file+"?_busy_timeout=30000")
	defer s.close()
	past, before := now.Add(-48*time.Hour), now.Add(-age)
	for table, column := range map[string]string{"events": "time", "receipts": "created_at", "requests": "finished_at", "resources": "removed_at"} {
		s.exec(fmt.Sprintf("UPDATE %s SET %s = $1 WHERE %[2]s < $2", table, column), past, before)
	}
	s.exec("UPDATE stretches SET since = $1, until = $1 WHERE until < $2", past.UnixMilli(), before.UnixMilli())
	s.exec("UPDATE chores SET due_at = $1 WHERE task = 'prune' AND job_id IS NULL", now)
}

func (l *loaded) vitals(file string) map[string]float64 {
	metrics := l.send(l.client, http.MethodGet, "/metrics", "", http.StatusOK)
	gauge := func(name string) float64 {
		value, err := strconv.ParseFloat(string(regexp.MustCompile(`(?m)^` + name + ` (\S+)`).FindSubmatch(metrics)[1]), 64)
		must(l.tb, err)
		return value
	}
	var bytes int64
	for _, part := range []string{file, file + "-wal"} {
		info, err := os.Stat(part)
		must(l.tb, err)
		bytes += info.Size()
	}
	return map[string]float64{
		"resident-MB": gauge("process_resident_memory_bytes") / 1e6, "goroutines": gauge("go_goroutines"), "file-MB": float64(bytes) / 1e6,
	}
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value / float64(len(values))
	}
	return sum
}
