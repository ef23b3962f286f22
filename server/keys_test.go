package server

import (
	"testing"
	"time"
)

func TestTheRingsScheduleIsOffOnPostgreSQLUnlessAskedFor(t *testing.T) {
	for given, want := range map[[2]string]time.Duration{
		{"", ""}: defaultKeyLife, {"0", ""}: 0, {"", "postgres://db"}: 0, {"2d", "postgres://db"}: 48 * time.Hour,
	} {
		s := Settings{RotateKeysEvery: given[0], DatabaseURL: given[1]}
		if err := s.parseKeySchedule(); err != nil || s.rotateKeysEvery != want {
			t.Errorf("%q: got %v (error %v), want %v", given, s.rotateKeysEvery, err, want)
		}
	}
	if (&Settings{RotateKeysEvery: "monthly"}).parseKeySchedule() == nil {
		t.Error("a word passed for a duration")
	}
}
