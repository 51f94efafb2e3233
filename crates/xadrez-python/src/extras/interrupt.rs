//! Waiting for work on another thread, without the GIL and open to Ctrl-C.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, RecvTimeoutError, sync_channel},
    },
    thread,
    time::Duration,
};

use pyo3::{exceptions::PyRuntimeError, prelude::*};

const PATIENCE: Duration = Duration::from_millis(50);

/// Tells a worker that no one waits for it any longer.
#[derive(Clone, Debug, Default)]
pub(super) struct Stop(Arc<AtomicBool>);

impl Stop {
    pub(super) fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The results of a thread, which is told to stop when this is dropped.
#[derive(Debug)]
pub(super) struct Worker<T> {
    results: Receiver<T>,
    stop: Stop,
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        self.stop.0.store(true, Ordering::Relaxed);
    }
}

impl<T: Send + 'static> Worker<T> {
    /// Starts `work`, which may run two results ahead.
    pub(super) fn start(work: impl FnOnce(&Stop, &dyn Fn(T)) + Send + 'static) -> PyResult<Self> {
        let ((sender, results), stop) = (sync_channel(1), Stop::default());
        let flag = stop.clone();
        // The search needs the stack of a main thread.
        thread::Builder::new()
            .stack_size(8 << 20)
            .spawn(move || work(&flag, &|result| _ = sender.send(result)))?;
        Ok(Self { results, stop })
    }

    /// The next result. Python's signal handlers run meanwhile, and what they raise ends the wait.
    pub(super) fn next(&mut self, py: Python<'_>) -> PyResult<T> {
        loop {
            py.check_signals()?;
            let results = &mut self.results;
            match py.detach(move || results.recv_timeout(PATIENCE)) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err(
                        "a thread of xadrez ended without a result",
                    ));
                }
            }
        }
    }
}

/// Runs `work` to its end, or leaves it behind on Ctrl-C.
pub(super) fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Stop) -> T + Send + 'static,
) -> PyResult<T> {
    Worker::start(|stop, send| send(work(stop)))?.next(py)
}
