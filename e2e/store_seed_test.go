package e2e

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	// mould is in the name of each resource that is to be copied. A copy has eight other digits there,
	// and at the start of each ID.
	mould = "ffffffff"
	// The copies' events and use are spread over this time.
	history = 20 * 24 * time.Hour
)

// moulded says which rows of each table are copied.
var moulded = [][2]string{
	{"resources", "name LIKE '%" + mould + "%'"},
	{"requests", "id IN (SELECT request_id FROM changes WHERE name LIKE '%" + mould + "%')"},
	{"objects", "resource_id IN (SELECT id FROM mould_resources)"},
	{"links", "resource_id IN (SELECT id FROM mould_resources)"},
	{"changes", "request_id IN (SELECT id FROM mould_requests)"},
	{"edges", "object_id IN (SELECT id FROM mould_objects)"},
	{"steps", "request_id IN (SELECT id FROM mould_requests)"},
	{"stretches", "resource_id IN (SELECT id FROM mould_resources)"},
	{"events", "request_id IN (SELECT id FROM mould_requests)"},
}

// seeder multiplies the rows of a stopped portal. It asks the database for their columns.
type seeder struct {
	*sql.Conn // one, since transactions and temporary tables are a connection's
	pool      *sql.DB
	b         *testing.B
}

func (s seeder) close() { must(s.b, errors.Join(s.Close(), s.pool.Close())) }

func openSeeder(b *testing.B, p *portal, url string) seeder {
	b.Helper()
	driver := "pgx"
	if url == "" {
		files, err := filepath.Glob(filepath.Join(p.dir, "*", "slipway.db"))
		must(b, err)
		driver, url = "sqlite3", files[0]+"?_synchronous=OFF&_cache_size=-1000000&_stmt_cache_size=16"
	}
	return connectSeeder(b, driver, url)
}

func connectSeeder(b *testing.B, driver, url string) seeder {
	b.Helper()
	pool, err := sql.Open(driver, url)
	must(b, err)
	conn, err := pool.Conn(b.Context())
	must(b, err)
	return seeder{conn, pool, b}
}

func (s seeder) exec(statement string, values ...any) {
	s.b.Helper()
	if _, err := s.ExecContext(s.b.Context(), statement, values...); err != nil {
		s.b.Fatalf("%s: %v", statement, err)
	}
}

func (s seeder) count(rows string) (n int) {
	s.b.Helper()
	must(s.b, s.QueryRowContext(s.b.Context(), "SELECT count(*) FROM "+rows).Scan(&n))
	return n
}

// multiply adds copies until there are so many resources, and at least ten events for each.
func (s seeder) multiply(resources int) {
	began := time.Now().Add(-history).UTC()
	s.exec("UPDATE events SET time = $1", began)
	for _, table := range moulded {
		s.exec(fmt.Sprintf("CREATE TEMP TABLE mould_%s AS SELECT * FROM %[1]s WHERE %s", table[0], table[1]))
	}
	s.exec(`CREATE TEMP TABLE mould_ids AS SELECT id FROM mould_resources UNION SELECT id FROM mould_requests
		UNION SELECT id FROM mould_objects UNION SELECT id FROM mould_stretches`)
	s.exec("UPDATE mould_resources SET block = 0")
	each := s.count("mould_resources")
	if lacking := 10*each - s.count("mould_events"); lacking > 0 {
		s.exec("INSERT INTO mould_events SELECT * FROM mould_events LIMIT " + strconv.Itoa(lacking))
	}
	var statements []string
	for _, table := range moulded {
		statements = append(statements, s.copying(table[0]))
	}
	// IDs begin with the time, and the copies are the newest: what is rare is at the far end of each list.
	copies, now := (resources-s.count("resources")+each-1)/each, time.Now().UnixMilli()>>16
	s.exec("BEGIN")
	for n := 1; n <= copies; n++ {
		at := began.Add(history / time.Duration(copies) * time.Duration(n))
		for i, statement := range statements {
			values := []any{fmt.Sprintf("%08x", now+int64(n))}
			switch moulded[i][0] {
			case "events":
				values = append(values, at)
			case "stretches":
				values = append(values, at.UnixMilli())
			}
			s.exec(statement, values...)
		}
		if n%50 == 0 {
			s.exec("COMMIT; BEGIN")
		}
	}
	s.exec("COMMIT")
}

// copying marks all that must differ between copies of a table's mould, and returns the statement that makes one.
func (s seeder) copying(table string) string {
	var names, values []string
	for _, column := range s.columns(table) {
		name, value := column.Name(), column.Name()
		if column.DatabaseTypeName() == "TEXT" {
			s.exec(fmt.Sprintf("UPDATE mould_%s SET %s = '%s' || substr(%[2]s, 9) WHERE %[2]s IN (SELECT id FROM mould_ids) OR %[2]s <> '' AND %[4]t",
				table, name, mould, slices.Contains([]string{"status_key", "cloud_id", "marker"}, name)))
			if s.count(fmt.Sprintf("mould_%s WHERE %s LIKE '%%%s%%'", table, name, mould)) > 0 {
				value = fmt.Sprintf("replace(%s, '%s', $1)", name, mould)
			}
		}
		if name != "seq" && name != "time" && name != "since" {
			names, values = append(names, name), append(values, value)
		}
	}
	// Last, as SQLite numbers parameters as they come.
	if when, has := map[string]string{"events": "time", "stretches": "since"}[table]; has {
		names, values = append(names, when), append(values, "$2")
	}
	return fmt.Sprintf("INSERT INTO %s (%s) SELECT %s FROM mould_%[1]s", table, strings.Join(names, ", "), strings.Join(values, ", "))
}

func (s seeder) columns(table string) []*sql.ColumnType {
	rows, err := s.QueryContext(s.b.Context(), "SELECT * FROM "+table+" LIMIT 0")
	must(s.b, err)
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	must(s.b, err)
	must(s.b, rows.Err())
	return columns
}
