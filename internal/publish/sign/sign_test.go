package sign_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"golang.org/x/text/encoding/unicode"

	"github.com/chartpack/chartpack/internal/helm/archive"
	"github.com/chartpack/chartpack/internal/publish/sign"
	"github.com/chartpack/chartpack/internal/testenv/forge"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func export(t *testing.T, config packet.Config) (binary, armored []byte) {
	t.Helper()
	config.Algorithm = packet.PubKeyAlgoEdDSA
	entity, err := openpgp.NewEntity("test", "", "test@example.com", &config)
	must(t, err)
	var plain, text bytes.Buffer
	must(t, entity.SerializePrivateWithoutSigning(&plain, nil))
	block, err := armor.Encode(&text, openpgp.PrivateKeyType, nil)
	must(t, err)
	_, err = block.Write(plain.Bytes())
	must(t, err, block.Close())
	return plain.Bytes(), text.Bytes()
}

func TestAKeySignsHoweverItWasSaved(t *testing.T) {
	binary, armored := export(t, packet.Config{})
	windows := bytes.ReplaceAll(armored, []byte("\n"), []byte("\r\n"))
	powerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(windows)
	pkg, pkgErr := archive.Read(forge.Chart("web", "1.0.0"))
	other, otherErr := archive.Read(forge.Chart("web", "1.0.0", "description: other"))
	must(t, err, pkgErr, otherErr)
	indented := bytes.ReplaceAll(append([]byte("\n"), armored...), []byte("\n"), []byte(" \n  "))
	for _, saved := range [][]byte{binary, armored, windows, powerShell, indented} {
		key, err := sign.ReadKey(saved, []byte("not needed"))
		must(t, err)
		provenance, err := key.Sign(pkg)
		must(t, err, sign.Covers(provenance, pkg))
		if sign.Covers(provenance, other) == nil || !strings.Contains(key.Warning(), "EdDSA") {
			t.Errorf("the signature covers another package, or the warning is %q", key.Warning())
		}
	}
}

func TestUnusableKeysAreRefused(t *testing.T) {
	one, armored := export(t, packet.Config{})
	expired, _ := export(t, packet.Config{KeyLifetimeSecs: 60, Time: func() time.Time { return time.Now().Add(-time.Hour) }})
	for want, key := range map[string][]byte{
		"has expired":            expired,
		"contains 2 secret keys": slices.Concat(one, expired),
		"not an OpenPGP key":     armored[:len(armored)/2],
	} {
		if _, err := sign.ReadKey(key, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
