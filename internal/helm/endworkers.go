package helm

// EndWorkers ends the idle workers and waits for them, so that their processor time counts as the program's.
func EndWorkers() {
	for p := workers.Load(); p != nil; {
		select {
		case w := <-p.idle:
			// It has no job, so how it ends does not matter.
			_ = w.process.Process.Kill()
			_ = w.process.Wait()
			<-p.running
		default:
			return
		}
	}
}
