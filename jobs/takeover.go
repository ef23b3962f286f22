package jobs

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/slipway-portal/slipway/models"
)

// So that a connection which has died in silence is replaced before the tenure is over.
const beatTimeout = 2 * models.BeatInterval

// keepBeating beats until it is stopped, apart from all other work: that may be waiting for a lock
// which only an eviction frees.
func (p *pool) keepBeating(ctx context.Context) (stop func()) {
	if !p.store.Postgres() {
		return func() {}
	}
	_ = p.beat(ctx) // until one succeeds, no job begins
	stopping := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for beats, failing := time.Tick(models.BeatInterval), false; ; {
			select {
			case <-stopping:
				return
			case <-beats:
			}
			err := p.beat(ctx)
			if err != nil && !failing {
				p.options.Log.Warn("a heartbeat failed; if that lasts, other processes take over this one's work", "error", err)
			}
			failing = err != nil
		}
	})
	return func() {
		close(stopping)
		beating.Wait()
		ctx, cancel := context.WithTimeout(ctx, beatTimeout)
		defer cancel()
		_ = p.store.Resign(ctx) // else its silence tells
	}
}

func (p *pool) beat(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, beatTimeout)
	defer cancel()
	sent := p.tenure.now()
	silence, err := p.store.Beat(ctx)
	if err != nil {
		return err
	}
	if p.tenure.renew(sent); !silence {
		return nil
	}
	return p.store.Evict(ctx)
}

// reclaim takes rows from the jobs that will never let go of them: those that failed, those of a
// dead process, and those that this one took without hearing of it, as when the database restarts.
func (p *pool) reclaim(ctx context.Context) error {
	if err := p.adoptLanes(ctx); err != nil {
		return err
	}
	// Listed before the heartbeats are read: a process beats before it takes its first job.
	running, err := p.client.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).First(10_000))
	if err != nil {
		return err
	}
	alive, err := p.store.Read(ctx).Processes()
	if err != nil {
		return err
	}
	lost, err := p.store.Read(ctx).SpentJobs()
	if err != nil {
		return err
	}
	var unattended []int64
	var inherited int
	for _, job := range running.Jobs {
		_, attended := p.working.Load(job.ID)
		switch owner := job.AttemptedBy[len(job.AttemptedBy)-1]; {
		case !slices.Contains(alive, owner):
			lost, inherited = append(lost, job.ID), inherited+1
		case owner != p.store.Process() || attended:
		case slices.Contains(p.unattended, job.ID):
			lost = append(lost, job.ID)
		default: // it may be about to begin, or have just ended
			unattended = append(unattended, job.ID)
		}
	}
	if p.unattended = unattended; len(lost) == 0 {
		return nil
	}
	err = p.store.Write(ctx, func(tx *models.Tx) error { return tx.Release(lost) })
	if err == nil && inherited > 0 {
		p.options.Log.Info("took over from a process that has stopped or gone silent", "jobs", inherited)
	}
	return err
}

// adoptLanes works the lanes that no process does, such as those of a cloud that has been taken out of
// the settings. Their jobs only record that, but until then nothing else can move their rows.
func (p *pool) adoptLanes(ctx context.Context) error {
	lanes, err := p.store.Read(ctx).Lanes()
	if err != nil {
		return err
	}
	for name, lane := range lanes {
		if lane.Running > 0 || p.store.Now().Sub(*lane.Oldest) < models.TakeoverAfter {
			continue
		}
		err := p.client.Queues().Add(name, river.QueueConfig{MaxWorkers: portalWorkers})
		if _, ours := errors.AsType[*river.QueueAlreadyAddedError](err); err != nil && !ours {
			return err
		}
	}
	return nil
}
