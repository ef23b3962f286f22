package password

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func TestAHashMatchesOnlyItsPassword(t *testing.T) {
	hash, err := Hash(t.Context(), "caf\u00e9 au lait")
	if err != nil || !strings.HasPrefix(hash, "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Fatalf("Hash = %q, %v", hash, err)
	}
	if again, _ := Hash(t.Context(), "caf\u00e9 au lait"); again == hash {
		t.Error("two hashes share a salt")
	}
	for _, tt := range []struct {
		why, hash, typed string
		want             bool
	}{
		{"the same", hash, "caf\u00e9 au lait", true},
		{"the accent composed otherwise", hash, "cafe\u0301 au lait", true},
		{"another", hash, "cafe au lait", false},
		{"no password matches no hash", "", "", false},
	} {
		if got, err := Matches(t.Context(), tt.hash, tt.typed); got != tt.want || err != nil {
			t.Errorf("%s: got %v, %v", tt.why, got, err)
		}
	}
}

func TestADamagedHashIsAnError(t *testing.T) {
	for _, hash := range []string{"plain", "$argon2id$v=19$m=8,t=1,p=1$c2FsdA$", "$argon2id$v=19$m=8,t=0,p=1$c2FsdA$" + strings.Repeat("A", 43)} {
		if right, err := Matches(t.Context(), hash, ""); right || err == nil {
			t.Errorf("%q: got %v, %v", hash, right, err)
		}
	}
}

func TestEvenAnUnknownUserWaitsForATurn(t *testing.T) {
	for range cap(turns) {
		turns <- struct{}{}
		t.Cleanup(func() { <-turns })
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Matches(ctx, "", "guess"); !errors.Is(err, context.Canceled) {
		t.Errorf("with every turn taken, got %v", err)
	}
}
