package helm

import (
	"bufio"
	"errors"
	"io"
	"math"
	"reflect"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/fxamacker/cbor/v2"
)

// order goes to a worker: a job, or what a lookup found.
type order struct {
	Job    *job
	Limits limits

	Found map[string]any
	Error string
}

// reply comes from a worker: the template that it starts, a lookup, or else the end of the job.
type reply struct {
	Starting string      `cbor:",omitempty"`
	Lookup   *lookupCall `cbor:",omitempty"`

	Outcome *outcome `cbor:",omitempty"`
	Error   string   `cbor:",omitempty"`
	IsLimit bool     `cbor:",omitempty"`
}

type lookupCall struct{ APIVersion, Kind, Namespace, Name string }

// CBOR keeps what templates can tell apart and JSON loses: an integer from a float, and text that is not UTF-8.
func newEncoder(w io.Writer) *cbor.Encoder { return cbor.NewEncoder(w) }

func newDecoder(r io.Reader) *cbor.Decoder {
	mode, _ := cbor.DecOptions{ // These are valid.
		DefaultMapType: reflect.TypeFor[map[string]any](), IntDec: cbor.IntDecConvertSignedOrBigInt,
		BigIntDec: cbor.BigIntDecodePointer, UTF8: cbor.UTF8DecodeInvalid,
		MaxNestedLevels: math.MaxUint16, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
	}.DecMode()
	return mode.NewDecoder(r)
}

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

const ballastSize = 32 << 20

// A worker's exit codes.
const (
	exitDone   = 0
	exitTime   = 10
	exitMemory = 11
)

// Serve does the jobs of the program that called Confine, until in ends or a job passes a limit.
// The program must exit at once with the code that it returns, as that job is still running.
func Serve(in io.Reader, out io.Writer) (exitCode int) {
	debug.SetMaxStack(maxStack)
	// One for the job and one to watch it. More would spend the job's time on collecting garbage.
	runtime.GOMAXPROCS(2)
	// A worker keeps little between jobs, so it would collect garbage many times in each. These pages are never touched.
	ballast := make([]byte, ballastSize)
	defer runtime.KeepAlive(ballast)
	s := server{
		replies: newEncoder(out), orders: make(chan order), found: make(chan order, 1), done: make(chan *reply),
		charts: map[uint64]*loadedChart{},
	}
	go s.listen(newDecoder(bufio.NewReader(in)))
	kept := map[int][]byte{}
	for o := range s.orders {
		if o.Job.Chart != nil {
			o.Job.Chart.putBack(kept)
		}
		if code, over := s.watch(o.Job, o.Limits); over {
			return code
		}
	}
	return exitDone
}

type server struct {
	replies *cbor.Encoder
	// orders has the jobs, and is closed when the program ends. found has the answers to lookups.
	orders, found chan order
	done          chan *reply
	// charts has the Repeaters' charts.
	charts map[uint64]*loadedChart
}

func (s server) listen(orders *cbor.Decoder) {
	defer close(s.orders)
	for {
		var o order
		switch {
		case orders.Decode(&o) != nil:
			return
		case o.Job != nil:
			s.orders <- o
		default:
			s.found <- o
		}
	}
}

// send ignores a failure, which means that the program has ended, and listen then ends the worker.
func (s server) send(r *reply) { _ = s.replies.Encode(r) }

// watch runs a job, and reports whether the worker must exit.
func (s server) watch(j *job, allowed limits) (exitCode int, over bool) {
	debug.SetMemoryLimit(int64((ballastSize + allowed.Memory) / 2 * 3))
	deadline, ticker := processorTime()+allowed.Time, time.NewTicker(10*time.Millisecond)
	defer ticker.Stop()
	// A Repeater's renders are too short for a message on each file, so only one that lasts says where it is.
	var unsent atomic.Pointer[reply]
	j.starting = func(file string) { s.send(&reply{Starting: file}) }
	if j.Task == repeating && j.Chart == nil {
		j.starting = func(file string) { unsent.Store(&reply{Starting: file}) }
	}
	go func() { s.done <- s.run(j) }()
	for {
		select {
		case r := <-s.done:
			s.send(r)
			return 0, false
		case <-s.orders:
			return exitDone, true
		case <-ticker.C:
			if r := unsent.Swap(nil); r != nil {
				s.send(r)
			}
			if usesMoreThan(ballastSize + allowed.Memory) {
				return exitMemory, true
			}
			if processorTime() > deadline {
				return exitTime, true
			}
		}
	}
}

func (s server) run(j *job) *reply {
	if forgotten := s.charts[j.Forget]; forgotten != nil {
		forgotten.close()
		delete(s.charts, j.Forget)
	}
	if j.Task == repeating && j.Chart != nil {
		s.charts[j.Repeater] = &loadedChart{tree: j.Chart}
	}
	j.loaded = s.charts[j.Repeater]
	j.lookup = func(apiVersion, kind, namespace, name string) (map[string]any, error) {
		s.send(&reply{Lookup: &lookupCall{apiVersion, kind, namespace, name}})
		answer := <-s.found
		if answer.Error != "" {
			return answer.Found, errors.New(answer.Error)
		}
		return answer.Found, nil
	}
	result, err := j.run()
	if err != nil {
		_, isLimit := errors.AsType[*LimitError](err)
		return &reply{Error: err.Error(), IsLimit: isLimit}
	}
	return &reply{Outcome: result}
}

// usesMoreThan goes by what the last collection kept. Until the next, the heap with its garbage may be twice that.
func usesMoreThan(bytes uint64) bool {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() > bytes || samples[1].Value.Uint64() > 2*bytes
}
