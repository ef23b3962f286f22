package models

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/spec"
)

// Page sizes.
const (
	DefaultLimit = 100
	MaxLimit     = 500
)

// Both databases limit the number of parameters of a statement.
const keysPerQuery = 5000

// Paging asks for one page of a list. Its zero value is the first page, of DefaultLimit items.
type Paging struct {
	Limit  int
	Cursor string
}

// Page is one page of a list. Next is the cursor of the page after it, or empty on the last.
type Page[T any] struct {
	Items []T
	Next  string
}

// paged runs a query in the order of one unique text column.
func paged[T any](query *gorm.DB, paging Paging, column string, descending bool, key func(T) string) (Page[T], error) {
	order, beyond := column, column+" > ?"
	if descending {
		order, beyond = column+" DESC", column+" < ?"
	}
	if paging.Cursor != "" {
		last, err := readCursor(paging.Cursor)
		if err != nil {
			return Page[T]{}, err
		}
		query = query.Where(beyond, last)
	}
	limit := pageSize(paging.Limit)
	items, err := all[T](query.Order(order).Limit(limit + 1))
	if err != nil || len(items) <= limit {
		return Page[T]{Items: items}, err
	}
	return Page[T]{items[:limit], cursorAfter(key(items[limit-1]))}, nil
}

func badCursor() error {
	return Invalid("cursor", "is not one that this list gave out; start again without it")
}

func cursorAfter(key string) string { return base64.RawURLEncoding.EncodeToString([]byte(key)) }

func readCursor(cursor string) (key string, err error) {
	decoded, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || spec.CheckText(string(decoded), 255) != nil {
		return "", badCursor()
	}
	return string(decoded), nil
}

func pageSize(limit int) int {
	if limit <= 0 {
		return DefaultLimit
	}
	return min(limit, MaxLimit)
}

func all[T any](query *gorm.DB) ([]T, error) {
	var rows []T
	err := query.Find(&rows).Error
	return rows, err
}

// one returns the row, or `missing` if there is none.
func one[T any](query *gorm.DB, missing error) (*T, error) {
	var row T
	err := query.Take(&row).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = missing
	}
	if err != nil {
		return nil, err
	}
	return &row, nil
}

// maybe returns the row, or nil if there is none.
func maybe[T any](query *gorm.DB) (row *T, err error) {
	rows, err := all[*T](query.Limit(1))
	if err == nil && len(rows) > 0 {
		row = rows[0]
	}
	return row, err
}

// among runs a query whose condition, such as "id IN ?", takes any number of keys.
func among[T any](query *gorm.DB, condition string, keys []string) ([]T, error) {
	var rows []T
	query = query.Session(&gorm.Session{})
	err := eachChunk(keys, func(chunk []string) error {
		found, err := all[T](query.Where(condition, chunk))
		rows = append(rows, found...)
		return err
	})
	return rows, err
}

func insert[T any](tx *Tx, rows []T) error {
	if len(rows) == 0 {
		return nil
	}
	return tx.db.Create(&rows).Error
}

func eachChunk(keys []string, do func([]string) error) error {
	for chunk := range slices.Chunk(keys, keysPerQuery) {
		if err := do(chunk); err != nil {
			return err
		}
	}
	return nil
}

// via reads a table through an index. SQLite knows nothing of how rare a value is, and would sooner
// walk a whole team in the order that is asked for. PostgreSQL keeps statistics, and is left to choose.
// Either uses a partial index only for a query that repeats its condition.
func (r Reader) via(query *gorm.DB, table, index string) *gorm.DB {
	if r.store.Postgres() {
		return query
	}
	return query.Table(table + " INDEXED BY " + index)
}

// literals spells constants out as a list, since parameters do not match a partial index's condition.
func literals(constants []string) string { return "('" + strings.Join(constants, "', '") + "')" }
