package helm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/chartpack/chartpack/internal/base/work"
)

// WorkerArgument is the argument with which a program that calls Confine is run again. It must then call Serve.
const WorkerArgument = "--helm-worker"

// Confine makes this process hand other people's charts to workers: copies of the program, each of which ends when
// its job passes a limit. Nothing less stops Helm's engine, and Go cannot recover from a lack of memory or stack.
//
// The context that it returns ends with ctx, or with a WorkerError as its cause, so that no caller can take a limit
// for a chart's ordinary refusal and go on. Every render returns as soon as it ends.
func Confine(ctx context.Context) context.Context {
	p := newPool(ctx, standardLimits)
	workers.Store(p)
	return p.ctx
}

// WorkerError says why a worker ended in the middle of a job, or did not start.
type WorkerError struct{ error }

var workers atomic.Pointer[pool]

// limits are those of one job.
type limits struct {
	// Time is processor time, so that a busy machine changes nothing.
	Time   time.Duration
	Memory uint64
}

// docs/compatibility.md states these.
var standardLimits = limits{Time: 10 * time.Second, Memory: 512 << 20}

const (
	// A job has its time once more for this many bytes of the chart.
	bytesPerTime = 2 << 20
	maxStack     = 64 << 20
	// The output may be this large, and twice the size of the chart on top.
	baseOutput = 16 << 20
	maxLookups = 5000
)

// perform does a job in a worker if the program has them and the chart is not chartpack's alone.
func perform(j *job) (*outcome, error) {
	p := workers.Load()
	switch {
	case p == nil:
		return j.run()
	case j.trusted:
		return work.Interruptibly(p.ctx, j.run)
	}
	return p.perform(j)
}

// pool keeps its workers, as starting one takes as long as a render.
type pool struct {
	ctx    context.Context
	abort  context.CancelCauseFunc
	limits limits
	// running has a token for each worker that exists.
	running chan struct{}
	idle    chan *worker
	first   sync.Once
}

func newPool(ctx context.Context, l limits) *pool {
	most := runtime.GOMAXPROCS(0)
	p := &pool{limits: l, running: make(chan struct{}, most), idle: make(chan *worker, most)}
	p.ctx, p.abort = context.WithCancelCause(ctx)
	return p
}

func (p *pool) perform(j *job) (*outcome, error) {
	w, err := p.take()
	if err != nil {
		return nil, err
	}
	allowed := p.limits
	allowed.Time *= time.Duration(1 + j.Size/bytesPerTime)
	answer, err := w.do(j, allowed)
	if err != nil {
		err = w.end(j, allowed, err)
		<-p.running
		if p.ctx.Err() != nil {
			return nil, context.Cause(p.ctx)
		}
		p.abort(&WorkerError{err})
		return nil, err
	}
	p.idle <- w
	switch {
	case answer.IsLimit:
		return nil, &LimitError{answer.Error}
	case answer.Error != "":
		return nil, errors.New(answer.Error)
	}
	return answer.Outcome, nil
}

// startTime is about what a worker needs before it can take a job. Most jobs take less.
const startTime = 20 * time.Millisecond

func (p *pool) take() (*worker, error) {
	if len(p.running) > 0 {
		select {
		case w := <-p.idle:
			return w, nil
		case <-time.After(startTime):
		}
	}
	select {
	case w := <-p.idle:
		return w, nil
	case <-p.ctx.Done():
		return nil, context.Cause(p.ctx)
	case p.running <- struct{}{}:
	}
	w, err := startWorker(p.ctx)
	if err != nil {
		<-p.running
		err = fmt.Errorf("starting a process to render the chart in: %w", err)
		p.abort(&WorkerError{err})
	}
	return w, err
}

// expectJobs starts the first worker now, so that it is ready by the first job.
func expectJobs() {
	if p := workers.Load(); p != nil {
		p.first.Do(func() {
			if w, err := p.take(); err == nil {
				p.idle <- w
			}
		})
	}
}

// worker is a process that runs Serve. It ends when its input does, so it never outlives the program.
type worker struct {
	process *exec.Cmd
	input   io.Closer
	orders  *cbor.Encoder
	replies *cbor.Decoder
	stderr  head
	sent    sentFiles
	// file is the template that it last started.
	file string
	// repeaters are those whose charts it keeps, the oldest first.
	repeaters []uint64
}

func startWorker(ctx context.Context) (*worker, error) {
	program, err := os.Executable()
	if err != nil {
		program = os.Args[0]
	}
	w := &worker{process: exec.CommandContext(ctx, program, WorkerArgument), sent: sentFiles{numbers: map[dataPlace]int{}}}
	w.process.Args[0], w.process.Stderr = os.Args[0], &w.stderr
	in, inErr := w.process.StdinPipe()
	out, outErr := w.process.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return nil, err
	}
	w.input, w.orders, w.replies = in, newEncoder(in), newDecoder(bufio.NewReader(out))
	return w, w.process.Start()
}

// abridged leaves out a Repeater's chart if the worker has it.
func (w *worker) abridged(j *job) *job {
	const mostKept = 4
	sent := *j
	switch {
	case j.Task != repeating:
	case slices.Contains(w.repeaters, j.Repeater):
		sent.Chart = nil
	case len(w.repeaters) == mostKept:
		sent.Forget, w.repeaters = w.repeaters[0], append(w.repeaters[1:], j.Repeater)
	default:
		w.repeaters = append(w.repeaters, j.Repeater)
	}
	return &sent
}

var errTooManyLookups = errors.New("too many lookups")

// do returns the job's last reply. After an error the worker is of no more use.
func (w *worker) do(j *job, allowed limits) (*reply, error) {
	w.file = ""
	// A Repeater's chart is shared between its jobs, and sent only once anyway.
	if j.Chart != nil && j.Task != repeating {
		w.sent.takeOut(j.Chart)
	}
	err := w.orders.Encode(order{Job: w.abridged(j), Limits: allowed})
	for lookups := 0; err == nil; {
		var r reply
		switch err = w.replies.Decode(&r); {
		case err != nil:
		case r.Starting != "":
			w.file = r.Starting
		case r.Lookup == nil:
			return &r, nil
		case lookups == maxLookups:
			return nil, errTooManyLookups
		default:
			lookups++
			found, lookupErr := j.lookup(r.Lookup.APIVersion, r.Lookup.Kind, r.Lookup.Namespace, r.Lookup.Name)
			err = w.orders.Encode(order{Found: found, Error: textOf(lookupErr)})
		}
	}
	return nil, err
}

// end stops a worker that failed, and says why it did.
func (w *worker) end(j *job, allowed limits, failure error) error {
	_ = w.input.Close() // One that is exiting may have closed it.
	ended := w.process.Wait()
	subject, remedy := "a template of the chart, under helm lint,", "end its loop or recursion, or make it do less"
	if w.file != "" {
		subject = "the template " + w.file
	} else if j.Chart != nil {
		subject, remedy = "reading the chart "+j.Chart.Chart.Name(), "simplify its templates or its values.schema.json"
	}
	passes := func(format string, args ...any) error {
		return &LimitError{subject + " passes the limit of " + fmt.Sprintf(format, args...) + "; " + remedy}
	}
	switch code, said := w.process.ProcessState.ExitCode(), w.stderr.String(); {
	case errors.Is(failure, errTooManyLookups):
		return passes("5,000 lookups in one render")
	case code == exitTime:
		return passes("%v of processor time for one render", allowed.Time)
	case strings.Contains(said, "stack overflow"):
		return passes("%d MiB of stack for one render", maxStack>>20)
	case code == exitMemory:
		return passes("%d MiB of memory for one render", allowed.Memory>>20)
	// Under a cap on memory, Go's runtime may fail first, in several ways.
	case strings.Contains(said, "memory"), strings.Contains(said, "failed to create new OS thread"):
		return passes("%d MiB of memory for one render, or the machine's own", allowed.Memory>>20)
	default:
		said, _, _ = strings.Cut(said, "\n")
		return fmt.Errorf("%s ended the process that rendered it: %w %s", subject, cmp.Or(ended, failure), said)
	}
}

// head keeps the start of what is written to it.
type head struct{ kept bytes.Buffer }

func (h *head) Write(p []byte) (int, error) {
	const most = 500
	h.kept.Write(p[:min(len(p), most-h.kept.Len())])
	return len(p), nil
}

func (h *head) String() string { return h.kept.String() }
