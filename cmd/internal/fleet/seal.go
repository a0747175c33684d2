package fleet

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"errors"

	"jev/cmd/internal/batch"
	"jev/internal/fault"
)

const shortestKey = 32

// Key is what the submitter and the workers share, so that Temporal cannot read a row's secrets.
type Key string

// Check refuses a key that is missing or could be guessed.
func (k Key) Check() error {
	if len(k) >= shortestKey {
		return nil
	}
	return fault.New(fault.BadInput, "a secret column needs JEV_FLEET_KEY, of %d characters or more", shortestKey).
		WithHint("set it here and on every worker to the same random text, such as openssl rand -hex 32 prints")
}

func (k Key) cipher() (cipher.AEAD, error) {
	if err := k.Check(); err != nil {
		return nil, err
	}
	digest := sha256.Sum256([]byte(k))
	block, err := aes.NewCipher(digest[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// boundTo keeps sealed secrets from being copied out of the history into a job that types them elsewhere.
func boundTo(job batch.Job, row batch.Row) []byte {
	data, _ := json.Marshal([]any{job.StartURL(), row.Key, row.Params}) // Strings always encode.
	return data
}

// seal returns nil for a row with no secrets.
func (k Key) seal(job batch.Job, row batch.Row) ([]byte, error) {
	if len(row.Secrets) == 0 {
		return nil, nil
	}
	aead, keyErr := k.cipher()
	plain, err := json.Marshal(row.Secrets)
	if err := errors.Join(keyErr, err); err != nil {
		return nil, err
	}
	return aead.Seal(nil, nil, plain, boundTo(job, row)), nil
}

func (k Key) open(job batch.Job, row batch.Row, sealed []byte) (secrets map[string]string, err error) {
	if sealed == nil {
		return nil, nil
	}
	aead, err := k.cipher()
	if err != nil {
		return nil, errors.New("a worker was started without JEV_FLEET_KEY")
	}
	plain, err := aead.Open(nil, nil, sealed, boundTo(job, row))
	if err != nil {
		return nil, errors.New("a worker has another JEV_FLEET_KEY than the job")
	}
	err = json.Unmarshal(plain, &secrets)
	return secrets, err
}
