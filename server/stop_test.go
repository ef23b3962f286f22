package server

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStopWaitsForADrainButNotForEver(t *testing.T) {
	for drain, want := range map[time.Duration]error{longestStop - time.Second: nil, longestStop + time.Second: errUndrained} {
		synctest.Test(t, func(t *testing.T) {
			const serving = time.Hour
			ctx, cancel := context.WithTimeout(t.Context(), serving)
			defer cancel()
			drained := make(chan struct{})
			time.AfterFunc(serving+drain, func() { close(drained) })
			if err := stopInTime(ctx, func() error { <-drained; return nil }); !errors.Is(err, want) {
				t.Errorf("a drain of %v ended with %v, want %v", drain, err, want)
			}
			<-drained
		})
	}
}
