package encrypted

import (
	"context"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"sync"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// A sealed value is a label and then an AES-GCM message. The label has a version, the number
// of a data key and a salt, from which the message's own key is derived. A process draws a new
// salt now and then, so that no key meets GCM's limit on random nonces. The message is bound
// to its place in the store, so it cannot be moved to another run or tenant.

const (
	sealVersion = 1
	saltSize    = 12
	labelSize   = 1 + 4 + saltSize
	// maxSeals is how many messages one salt serves.
	maxSeals = 1 << 30
	// maxCiphers bounds the derived keys that are remembered.
	maxCiphers = 4096
)

type sealLabel [labelSize]byte

// A sealer encrypts and decrypts. It is safe for concurrent use.
type sealer struct {
	// reload reads the store's data keys again.
	reload func(context.Context) ([]byte, error)
	// blinding is derived from the first data key, so a rotation leaves it as it is.
	blinding []byte

	mu       sync.Mutex
	dataKeys []byte
	ciphers  map[sealLabel]cipher.AEAD
	current  sealLabel
	left     int // seals under the current label
}

func newSealer(dataKeys []byte, reload func(context.Context) ([]byte, error)) *sealer {
	return &sealer{reload: reload, dataKeys: dataKeys, blinding: derive(dataKeys[:KeySize], nil, "synth names"), ciphers: map[sealLabel]cipher.AEAD{}}
}

func derive(dataKey, salt []byte, purpose string) []byte {
	key, _ := hkdf.Key(sha256.New, dataKey, salt, purpose, KeySize) // it fails only for a far longer key
	return key
}

// cipherFor returns nil for a data key that the sealer lacks. The caller holds s.mu.
func (s *sealer) cipherFor(label sealLabel) cipher.AEAD {
	if known := s.ciphers[label]; known != nil {
		return known
	}
	at := int64(binary.BigEndian.Uint32(label[1:])) * KeySize
	if at >= int64(len(s.dataKeys)) {
		return nil
	}
	if len(s.ciphers) >= maxCiphers {
		clear(s.ciphers)
	}
	s.ciphers[label] = newCipher(derive(s.dataKeys[at:at+KeySize], label[5:], "synth data"))
	return s.ciphers[label]
}

// A place says where a sealed value is stored: what it is, in which log or space, and under which key or number.
type place struct {
	what      byte
	name, key string
	seq       int64
}

func (p place) encode() []byte {
	b := binary.AppendVarint(append(make([]byte, 0, 16+len(p.name)+len(p.key)), p.what), p.seq)
	return append(append(append(b, p.name...), 0), p.key...)
}

// seal encrypts fields as one value.
func (s *sealer) seal(at place, fields ...[]byte) []byte {
	s.mu.Lock()
	if s.left == 0 {
		s.current[0], s.left = sealVersion, maxSeals
		binary.BigEndian.PutUint32(s.current[1:], uint32(len(s.dataKeys)/KeySize-1))
		copy(s.current[5:], random(saltSize))
	}
	s.left--
	label := s.current
	aead := s.cipherFor(label)
	s.mu.Unlock()

	size := labelSize + aead.Overhead()
	for _, field := range fields {
		size += binary.MaxVarintLen32 + len(field)
	}
	sealed := append(make([]byte, 0, size), label[:]...)
	for _, field := range fields {
		sealed = append(binary.AppendUvarint(sealed, uint64(len(field))), field...)
	}
	return aead.Seal(sealed[:labelSize], nil, sealed[labelSize:], at.encode())
}

// open decrypts a value into the fields that it was sealed from. An empty field is nil.
func (s *sealer) open(ctx context.Context, at place, sealed []byte, fields ...*[]byte) error {
	if len(sealed) < labelSize || sealed[0] != sealVersion {
		return damaged(at)
	}
	aead, err := s.cipherOf(ctx, sealLabel(sealed))
	if err != nil {
		return err
	}
	if aead == nil {
		return damaged(at)
	}
	rest, err := aead.Open(nil, nil, sealed[labelSize:], at.encode())
	if err != nil {
		return damaged(at)
	}
	for _, field := range fields {
		size, n := binary.Uvarint(rest)
		if n <= 0 || size > uint64(len(rest)-n) {
			return damaged(at)
		}
		end := n + int(size)
		*field = nil
		if size > 0 {
			*field = rest[n:end:end]
		}
		rest = rest[end:]
	}
	return nil
}

// cipherOf reads the keyring again for a data key that another process has added. It returns nil if there is no such key.
func (s *sealer) cipherOf(ctx context.Context, label sealLabel) (cipher.AEAD, error) {
	s.mu.Lock()
	aead := s.cipherFor(label)
	s.mu.Unlock()
	if aead != nil {
		return aead, nil
	}
	dataKeys, err := s.reload(ctx)
	if errors.Is(err, journal.ErrConfig) {
		// To a worker this is an outage, which a restart with the new key ends.
		return nil, fault.New(journal.ErrStore, "store", "Start the process again with the new key.", "the store's key has been rotated: %v", err)
	}
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(dataKeys) > len(s.dataKeys) {
		s.dataKeys, s.left = dataKeys, 0
	}
	return s.cipherFor(label), nil
}

func damaged(at place) error {
	return fault.New(journal.ErrStore, "journal", "Restore it from a backup.", "something in %q cannot be decrypted: it was changed, or written without the key", at.name)
}

// blind returns what stands for a key in a space, and tells nothing of it.
func (s *sealer) blind(space, key string) string {
	mac := hmac.New(sha256.New, s.blinding)
	mac.Write(place{name: space, key: key}.encode())
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
