package models

import (
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// Reservation is quota of the portal's project that is promised to a resource. It lasts until a reading
// that began after the resource came to rest, and so shows whatever came of the promise.
type Reservation struct {
	Seq        int64 `gorm:"primaryKey;autoIncrement"`
	ResourceID string
	// Region is empty if the cloud had not told its regions: it is the default one.
	Cloud, Region string
	Quota         string
	Amount        int
}

// Reserve stores reservations.
func (tx *Tx) Reserve(reservations []Reservation) error {
	for chunk := range slices.Chunk(reservations, keysPerQuery/5) {
		if err := insert(tx, chunk); err != nil {
			return err
		}
	}
	return nil
}

// Reserved sums the reservations of each quota. Read them before the quotas, which replace them.
func (r Reader) Reserved() ([]Reservation, error) {
	return all[Reservation](r.db.Model(&Reservation{}).Select("cloud, region, quota, CAST(sum(amount) AS BIGINT) AS amount").Group("cloud, region, quota"))
}

// SpentReservations returns those that a survey which begins now makes needless.
func (r Reader) SpentReservations(survey ChoreKey, cloud *Cloud) ([]int64, error) {
	quotas := infra.QuotasOf(survey.Service)
	if len(quotas) == 0 {
		return nil, nil
	}
	atRest := slices.Concat(slices.DeleteFunc(slices.Clone(ResourceStates), ResourceState.Busy), []ResourceState{ResourceDeleted})
	return all[int64](r.db.Table("reservations").Select("seq").Joins("JOIN resources ON resources.id = resource_id").
		Where("reservations.cloud = ? AND reservations.region IN ? AND quota IN ? AND state IN ?", cloud.Name, cloud.spellings(survey.Region), quotas, atRest))
}

// DropReservations belongs in the transaction that records their survey.
func (tx *Tx) DropReservations(seqs []int64) error {
	for chunk := range slices.Chunk(seqs, keysPerQuery) {
		if err := tx.db.Where("seq IN ?", chunk).Delete(&Reservation{}).Error; err != nil {
			return err
		}
	}
	return nil
}
