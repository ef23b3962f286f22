package models

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gorm.io/gorm/schema"

	"github.com/slipway-portal/slipway/models/keyring"
)

// sealedColumn is a column that may hold sealed text. Each has an index in the migrations.
type sealedColumn struct {
	table, name string
	rowKey      []string
}

var sealedColumns = []sealedColumn{
	{"resources", "spec", []string{"id"}},
	{"changes", "proposed", []string{"request_id", "position"}},
	{"changes", "previous", []string{"request_id", "position"}},
	{"objects", "params", []string{"id"}},
	{"objects", "secret", []string{"id"}},
	{"objects", "applied", []string{"id"}},
	{"blueprints", "source", []string{"name", "version"}},
	{"holds", "body", []string{"request_id"}},
	{"results", "value", []string{"request_id"}},
	{"receipts", "digest", []string{"caller", "key"}},
	{"webhooks", "url", []string{"id"}},
	{"webhooks", "secret", []string{"id"}},
	{"webhooks", "old_secret", []string{"id"}},
}

func isSealedColumn(table, name string) bool {
	return slices.ContainsFunc(sealedColumns, func(c sealedColumn) bool { return c.table == table && c.name == name })
}

// place is the associated data that binds sealed text to one cell.
func place(table, column string, rowKey []string) string {
	return table + "\x00" + column + "\x00" + strings.Join(rowKey, "\x00")
}

func rowKeyOf(ctx context.Context, field *schema.Field, row reflect.Value) (rowKey []string) {
	for _, part := range field.Schema.PrimaryFields {
		rowKey = append(rowKey, fmt.Sprint(part.ReflectValueOf(ctx, row).Interface()))
	}
	return rowKey
}

// sealer travels in the context of a Reader's or a Tx's statements, which is all that a serializer gets.
type sealer struct {
	store *Store
	// primary is set once the transaction is about to write a secret.
	primary *keyring.Key
}

type sealerKey struct{}

func (s *Store) withSealer(ctx context.Context) context.Context {
	return context.WithValue(ctx, sealerKey{}, &sealer{store: s})
}

func sealerOf(ctx context.Context) *sealer {
	found, _ := ctx.Value(sealerKey{}).(*sealer)
	return found
}

func seal(ctx context.Context, field *schema.Field, row reflect.Value, plain []byte) (string, error) {
	table, rowKey, s := field.Schema.Table, rowKeyOf(ctx, field, row), sealerOf(ctx)
	switch {
	case !isSealedColumn(table, field.DBName):
		return "", fmt.Errorf("%s.%s is not among the sealed columns, so nothing would reseal it", table, field.DBName)
	case s == nil || s.primary == nil || slices.Contains(rowKey, ""):
		return "", fmt.Errorf("%s.%s is sealed only when a Tx writes it from a record that has its ID", table, field.DBName)
	}
	return s.primary.Seal(plain, place(table, field.DBName, rowKey)), nil
}

// unseal returns text that is not sealed as it is. The query must have read the row's key first.
func unseal(ctx context.Context, field *schema.Field, row reflect.Value, text string) ([]byte, error) {
	if !keyring.IsSealed(text) {
		return []byte(text), nil
	}
	table, rowKey, s := field.Schema.Table, rowKeyOf(ctx, field, row), sealerOf(ctx)
	if s == nil {
		return nil, errors.New("a sealed column is read only through a Reader")
	}
	plain, err := s.store.ring.Open(text, place(table, field.DBName, rowKey))
	if err != nil {
		return nil, fmt.Errorf("cannot unseal %s.%s of the row %s: %w", table, field.DBName, strings.Join(rowKey, "/"), err)
	}
	return plain, nil
}
