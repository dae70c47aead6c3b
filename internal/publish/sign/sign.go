// Package sign makes Helm's provenance files, with OpenPGP.
package sign

import (
	"bytes"
	"crypto"
	"errors"
	"fmt"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/clearsign"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"sigs.k8s.io/yaml"

	"github.com/chartpack/chartpack/internal/base/textfile"
	"github.com/chartpack/chartpack/internal/helm/archive"
)

const (
	howToExport = "export one with `gpg --export-secret-keys NAME`"
	// separator divides a provenance file's chart metadata from its checksums.
	separator = "\n...\n"
)

// Key is an unlocked signing key.
type Key struct {
	entity  *openpgp.Entity
	private *packet.PrivateKey
}

type checksums struct {
	Files map[string]string `json:"files"`
}

// ReadKey unlocks the one secret key in an armored or binary export.
// Unlike Helm it signs with a subkey where the primary key may not.
func ReadKey(export, passphrase []byte) (*Key, error) {
	entity, err := readEntity(export)
	if err != nil {
		return nil, err
	}
	private := signingKey(entity)
	switch {
	case private == nil:
		return nil, fmt.Errorf("the key %s cannot sign: it has expired, is revoked, or its signing part is not in the export", entity.PrimaryKey.KeyIdString())
	case private.Encrypted && len(passphrase) == 0:
		return nil, errors.New("the signing key is locked: set CHARTPACK_PASSPHRASE, or pass --passphrase-file")
	case private.Decrypt(passphrase) != nil:
		return nil, errors.New("the passphrase does not unlock the signing key")
	}
	return &Key{entity: entity, private: private}, nil
}

func readEntity(export []byte) (*openpgp.Entity, error) {
	read := openpgp.ReadKeyRing
	if text := textfile.Decode(export); bytes.Contains(text, []byte("-----BEGIN PGP")) {
		read, export = openpgp.ReadArmoredKeyRing, text
	}
	ring, err := read(bytes.NewReader(export))
	if err != nil {
		return nil, fmt.Errorf("the signing key is not an OpenPGP key (%w): %s", err, howToExport)
	}
	var secret []*openpgp.Entity
	for _, entity := range ring {
		if entity.PrivateKey != nil {
			secret = append(secret, entity)
		}
	}
	if len(secret) != 1 {
		return nil, fmt.Errorf("the signing key's file contains %d secret keys: %s", len(secret), howToExport)
	}
	return secret[0], nil
}

// signingKey takes the key that gpg would, else any other that is valid and whose secret part is at hand.
func signingKey(entity *openpgp.Entity) *packet.PrivateKey {
	ids := []uint64{0, entity.PrimaryKey.KeyId}
	for _, subkey := range entity.Subkeys {
		ids = append(ids, subkey.PublicKey.KeyId)
	}
	for _, id := range ids {
		if key, ok := entity.SigningKeyById(time.Now(), id); ok && key.PrivateKey != nil && !key.PrivateKey.Dummy() {
			return key.PrivateKey
		}
	}
	return nil
}

// Warning says which consumers cannot check this key's signatures. It is empty if all can.
func (k *Key) Warning() string {
	for _, algorithm := range []packet.PublicKeyAlgorithm{k.entity.PrimaryKey.PubKeyAlgo, k.private.PubKeyAlgo} {
		if algorithm == packet.PubKeyAlgoEdDSA || algorithm == packet.PubKeyAlgoEd25519 || algorithm == packet.PubKeyAlgoEd448 {
			return "Helm 3.19 and older cannot verify the signatures of an EdDSA key: use an RSA key to serve them too"
		}
	}
	return ""
}

// Sign returns a package's provenance file, verified as a consumer would.
func (k *Key) Sign(pkg *archive.Package) ([]byte, error) {
	metadata, metadataErr := yaml.Marshal(pkg.Metadata)
	sums, sumsErr := yaml.Marshal(checksums{map[string]string{pkg.FileName(): pkg.Digest}})
	var signed bytes.Buffer
	text, err := clearsign.Encode(&signed, k.private, &packet.Config{DefaultHash: crypto.SHA512})
	if err := errors.Join(metadataErr, sumsErr, err); err != nil {
		return nil, fmt.Errorf("signing %s: %w", pkg, err)
	}
	_, err = fmt.Fprintf(text, "%s%s%s", metadata, separator, sums)
	if err := errors.Join(err, text.Close()); err != nil {
		return nil, fmt.Errorf("signing %s: %w", pkg, err)
	}
	block, err := covering(signed.Bytes(), pkg)
	if err == nil {
		_, err = block.VerifySignature(openpgp.EntityList{k.entity}, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("the new signature of %s does not verify: %w", pkg, err)
	}
	return signed.Bytes(), nil
}

// Covers checks that a provenance file speaks of this very package. It cannot tell who signed it.
func Covers(provenance []byte, pkg *archive.Package) error {
	_, err := covering(provenance, pkg)
	return err
}

func covering(provenance []byte, pkg *archive.Package) (*clearsign.Block, error) {
	block, _ := clearsign.Decode(provenance)
	if block == nil {
		return nil, errors.New("it contains no signature")
	}
	var sums checksums
	_, listed, _ := bytes.Cut(block.Plaintext, []byte(separator))
	if err := yaml.Unmarshal(listed, &sums); err != nil || sums.Files[pkg.FileName()] != pkg.Digest {
		return nil, errors.New("it signs other bytes")
	}
	return block, nil
}
