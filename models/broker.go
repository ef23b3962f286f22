package models

// BrokerKey is how a platform names a service instance or, with BindingID, one of its bindings.
type BrokerKey struct {
	TeamID, InstanceID, BindingID string
}

// BrokerOperation is a request that the service broker has made. A key stands for the resource of
// its latest operation, and for no other, whatever that is named or labelled.
type BrokerOperation struct {
	Seq int64 `gorm:"primaryKey;autoIncrement"`
	BrokerKey
	// Verb is create, update or delete.
	Verb Verb
	// Scope is a digest of where the platform has it: its space, or its application.
	Scope                 string
	ResourceID, RequestID string
}

// BrokerOperation returns the key's operation with that request or, for "", its latest. The caller authorizes.
func (r Reader) BrokerOperation(key BrokerKey, requestID string) (*BrokerOperation, error) {
	query := r.db.Where("team_id = ? AND instance_id = ? AND binding_id = ?", key.TeamID, key.InstanceID, key.BindingID)
	return one[BrokerOperation](query.Where(&BrokerOperation{RequestID: requestID}).Order("seq DESC"), Errorf(CodeNotFound, "There is no such operation."))
}

// AddBrokerOperation stores an operation, which belongs in the transaction that accepts its request.
func (tx *Tx) AddBrokerOperation(operation *BrokerOperation) error {
	return tx.db.Create(operation).Error
}
