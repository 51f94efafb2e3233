//! A child process whose lines can be sent and awaited without ever blocking past a deadline.

use std::{
    fmt::Display,
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    sync::{
        Mutex, PoisonError,
        mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel},
    },
    thread,
    time::{Duration, Instant},
};

use super::{EngineError, Fault};

/// Longer lines are skipped.
const MAX_LINE: u64 = 64 << 10;
/// An engine blocks on its output once so many of its lines are unread.
const UNREAD_LINES: usize = 256;
const GRACE: Duration = Duration::from_millis(300);

#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    to_engine: Sender<String>,
    /// The lock only makes an engine `Sync`.
    from_engine: Mutex<Receiver<String>>,
}

/// A start and a wait, which are kept apart because their sum may overflow an `Instant`.
#[derive(Clone, Copy)]
pub(super) struct Deadline(Instant, Duration);

impl Deadline {
    pub(super) fn after(wait: Duration) -> Self {
        Self(Instant::now(), wait)
    }

    pub(super) fn is_before(self, other: Self) -> bool {
        self.1.saturating_sub(self.0.elapsed()) < other.1.saturating_sub(other.0.elapsed())
    }

    pub(super) fn within(self, most: Duration) -> Self {
        Self(self.0, self.1.min(most))
    }
}

impl Process {
    pub(super) fn spawn(command: &mut Command) -> Result<Self, EngineError> {
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(Fault::Start)?;
        let ((to_engine, outgoing), (incoming, from_engine)) =
            (channel::<String>(), sync_channel(UNREAD_LINES));
        let mut process = Self { child, to_engine, from_engine: from_engine.into() };
        let (Some(mut input), Some(output)) =
            (process.child.stdin.take(), process.child.stdout.take())
        else {
            return Err(Fault::Died.into());
        };

        // Reading and writing a pipe can block, so each has a thread, which ends when the pipe closes.
        let write =
            move || outgoing.into_iter().try_for_each(|line| input.write_all(line.as_bytes()));
        let read = move || -> Option<()> {
            let mut output = BufReader::new(output);
            loop {
                let mut line = Vec::new();
                let length = output
                    .by_ref()
                    .take(MAX_LINE)
                    .read_until(b'\n', &mut line)
                    .ok()
                    .filter(|&length| length > 0)?;
                if length as u64 == MAX_LINE && !line.ends_with(b"\n") {
                    output.skip_until(b'\n').ok()?;
                } else {
                    incoming.send(String::from_utf8_lossy(&line).into_owned()).ok()?;
                }
            }
        };
        thread::Builder::new()
            .spawn(write)
            .and(thread::Builder::new().spawn(read))
            .map_err(Fault::Start)?;
        Ok(process)
    }

    /// A line that cannot be delivered shows at the next [`receive`](Self::receive).
    pub(super) fn send(&self, line: impl Display) {
        _ = self.to_engine.send(format!("{line}\n"));
    }

    /// An engine that misses the deadline is killed, as a late answer could be taken for the next.
    pub(super) fn receive(&mut self, deadline: Deadline) -> Result<String, EngineError> {
        let line = self.poll(deadline)?;
        line.ok_or_else(|| {
            self.kill();
            Fault::Timeout(deadline.1).into()
        })
    }

    /// The next line, or `None` at the deadline.
    pub(super) fn poll(
        &mut self,
        Deadline(start, wait): Deadline,
    ) -> Result<Option<String>, EngineError> {
        let Some(left) = wait.checked_sub(start.elapsed()) else { return Ok(None) };
        match self.from_engine.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(left) {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Fault::Died.into()),
        }
    }

    pub(super) fn kill(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
        // What it had said is dropped with the channel.
        self.from_engine = sync_channel(0).1.into();
    }
}

/// Both protocols end with `quit`.
impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        let deadline = Deadline::after(GRACE);
        while matches!(self.poll(deadline), Ok(Some(_))) {}
        self.kill();
    }
}
