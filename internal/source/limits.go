package source

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/chartpack/chartpack/internal/base/textfile"
)

// The limits of one source.
const (
	maxBytes   = textfile.MaxSourceSize
	maxObjects = 50_000
	maxDepth   = textfile.MaxDepth
)

func tooLarge(file string) error {
	return textfile.Errorf(file, 0, "the source passes the limit of %d MiB here; split it into several charts", maxBytes>>20)
}

func tooMany(file string) error {
	return textfile.Errorf(file, 0, "the source passes the limit of 50,000 objects here; split it into several charts")
}

// budget counts what a source has used of its limits.
type budget struct {
	textfile.Budget
	bytes atomic.Int64
}

func (b *budget) readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder, not a file", path)
	}
	return b.read(displayPath(path), file, info.Size())
}

func (b *budget) read(name string, from io.Reader, size int64) ([]byte, error) {
	left := maxBytes - b.bytes.Load()
	if size > left {
		return nil, tooLarge(name)
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	count, err := data.ReadFrom(io.LimitReader(from, left+1))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	if b.bytes.Add(count) > maxBytes {
		return nil, tooLarge(name)
	}
	return data.Bytes(), nil
}
