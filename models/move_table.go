package models

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
)

// copyTable streams a table's rows, and then reads them back to see that each value has arrived as it was.
func (m *move) copyTable(ctx context.Context, target *pgx.Conn, table string) (int64, error) {
	rows, err := m.source.pool.QueryContext(ctx, "SELECT * FROM "+quoted(table)) //nolint:gosec,unqueryvet,sqlclosecheck // whatever the schema has; closed below
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return 0, err
	}
	values, cells, names := make([]any, len(columns)), make([]any, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		cells[i], names[i] = &values[i], quoted(column)
	}
	var sent digest
	if _, err := target.CopyFrom(ctx, pgx.Identifier{table}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		if err := rows.Scan(cells...); err != nil {
			return nil, err
		}
		sent.add(values)
		return values, checkTexts(columns, values)
	})); err != nil {
		return 0, err
	}
	stored, err := digestOf(ctx, target, "SELECT "+strings.Join(names, ", ")+" FROM "+quoted(table))
	if err != nil {
		return 0, err
	}
	if stored != sent {
		return 0, fmt.Errorf("the %d rows that PostgreSQL holds differ from the %d that it was sent", stored.rows, sent.rows)
	}
	// Until it has statistics, PostgreSQL plans as if the table were empty.
	_, err = target.Exec(ctx, "ANALYZE "+quoted(table))
	return sent.rows, err
}

// checkTexts names the row that PostgreSQL would refuse, which its own error does not.
func checkTexts(columns []string, values []any) error {
	for i, value := range values {
		if text, ok := value.(string); ok && (!utf8.ValidString(text) || strings.ContainsRune(text, 0)) {
			return fmt.Errorf("in the row whose %s is %v, %s has a NUL or is not UTF-8, which PostgreSQL cannot store: mend it with sqlite3",
				columns[0], values[0], columns[i])
		}
	}
	return nil
}

func digestOf(ctx context.Context, target *pgx.Conn, query string) (d digest, err error) {
	rows, err := target.Query(ctx, query)
	if err != nil {
		return d, err
	}
	defer rows.Close()
	for rows.Next() {
		values, err := rows.Values()
		if err != nil {
			return d, err
		}
		d.add(values)
	}
	return d, rows.Err()
}

// A digest stands for rows in any order, from either database.
type digest struct {
	rows int64
	sum  uint64
}

func (d *digest) add(row []any) {
	var text []byte
	for _, value := range row {
		switch v := value.(type) {
		case time.Time:
			text = fmt.Appendf(text, "%d,", v.UnixMicro())
		case string, []byte:
			text = fmt.Appendf(text, "%q,", v)
		default:
			text = fmt.Appendf(text, "%v,", v)
		}
	}
	hash := sha256.Sum256(text)
	d.rows, d.sum = d.rows+1, d.sum+binary.BigEndian.Uint64(hash[:])
}
