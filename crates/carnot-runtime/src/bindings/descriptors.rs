//! `#descriptors`: the standard streams, and the files and pipes that scripts have opened.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use carnot::{Buffer, Bytes, Function, Object, Result};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::termios::{self, SetArg, Termios};
use parking_lot::Mutex;

use super::{Blame, export};
use crate::host::Host;

/// What one read from a stream asks for.
const CHUNK: usize = 64 << 10;

/// Scripts can use only the numbers that are listed here, so they cannot close what the host has open.
#[derive(Default)]
pub(crate) struct Descriptors {
    open: Mutex<HashMap<i32, Arc<File>>>,
    /// The terminal as it was before it was put in raw mode.
    terminal: Mutex<Option<(Arc<File>, Termios)>>,
}

impl Descriptors {
    pub fn add(&self, file: impl Into<OwnedFd>) -> i32 {
        let file = File::from(file.into());
        let number = file.as_raw_fd();
        self.open.lock().insert(number, Arc::new(file));
        number
    }

    pub fn get(&self, number: i32) -> io::Result<Arc<File>> {
        let mut open = self.open.lock();
        if let Some(file) = open.get(&number) {
            return Ok(file.clone());
        }
        let standard = match number {
            0 => io::stdin().as_fd().try_clone_to_owned(),
            1 => io::stdout().as_fd().try_clone_to_owned(),
            2 => io::stderr().as_fd().try_clone_to_owned(),
            _ => Err(Errno::EBADF.into()),
        };
        Ok(open.entry(number).or_insert(Arc::new(standard?.into())).clone())
    }

    pub fn close(&self, number: i32) -> io::Result<()> {
        self.get(number).map(|_| _ = self.open.lock().remove(&number))
    }

    pub fn write_all(&self, number: i32, bytes: &[u8]) -> io::Result<()> {
        write_all(&*self.get(number)?, bytes)
    }

    fn set_raw(&self, number: i32, is_raw: bool) -> io::Result<()> {
        self.restore_terminal();
        if is_raw {
            let file = self.get(number)?;
            let usual = termios::tcgetattr(&file)?;
            let mut raw = usual.clone();
            termios::cfmakeraw(&mut raw);
            raw.output_flags = usual.output_flags;
            termios::tcsetattr(&file, SetArg::TCSADRAIN, &raw)?;
            *self.terminal.lock() = Some((file, usual));
        }
        Ok(())
    }

    pub fn restore_terminal(&self) {
        // A terminal that has gone needs no restoring.
        self.terminal.lock().take().map(|(file, usual)| termios::tcsetattr(&file, SetArg::TCSADRAIN, &usual));
    }
}

/// Tries again after a signal, and waits where another process has made the file non-blocking.
fn patiently<T>(file: &File, event: PollFlags, mut attempt: impl FnMut(&File) -> io::Result<T>) -> io::Result<T> {
    loop {
        match attempt(file) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                _ = poll(&mut [PollFd::new(file.as_fd(), event)], PollTimeout::NONE)
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}

pub(super) fn write_all(file: &File, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        bytes = &bytes[patiently(file, PollFlags::POLLOUT, |mut file| file.write(bytes))?..];
    }
    Ok(())
}

fn read(file: &File, bytes: &mut [u8], position: Option<u64>) -> io::Result<usize> {
    patiently(file, PollFlags::POLLIN, |mut file| {
        if let Some(position) = position { file.read_at(bytes, position) } else { file.read(bytes) }
    })
}

pub(super) fn read_to_end(file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    patiently(file, PollFlags::POLLIN, |mut file| file.read_to_end(&mut bytes)).map(|_| bytes)
}

fn read_chunk(file: &File) -> Result<Bytes> {
    let mut bytes = vec![0; CHUNK];
    let length = read(file, &mut bytes, None).blame("read", &[])?;
    bytes.truncate(length);
    bytes.shrink_to_fit();
    Ok(Bytes(bytes))
}

pub(crate) fn bind(host: &Arc<Host>, exports: &Object) -> Result<()> {
    export!(exports, host {
        "close": move |number: i32| host.descriptors.close(number).blame("close", &[]),
        "isTerminal": move |number: i32| host.descriptors.get(number).is_ok_and(|file| file.is_terminal()),
        "read": move |number: i32, into: Buffer, position: Option<u64>| {
            into.with_bytes(|bytes| read(&*host.descriptors.get(number)?, bytes, position))?.blame("read", &[])
        },
        "readLater": move |number: i32, callback: Function| {
            host.descriptors.get(number).blame("read", &[]).map(|file| host.event_loop.unblock(callback, move || read_chunk(&file)))
        },
        "setRaw": move |number: i32, is_raw: bool| host.descriptors.set_raw(number, is_raw).blame("setRawMode", &[]),
        "terminalSize": move |number: i32| {
            terminal_size::terminal_size_of(host.descriptors.get(number).ok()?).map(|(width, height)| (width.0, height.0))
        },
        "write": move |number: i32, from: Buffer, position: Option<u64>| {
            let write = |bytes: &mut [u8]| match position {
                Some(position) => host.descriptors.get(number)?.write_all_at(bytes, position),
                None => host.descriptors.write_all(number, bytes),
            };
            from.with_bytes(write)?.blame("write", &[])
        },
        "writeLater": move |number: i32, Bytes(bytes): Bytes, callback: Function| {
            let file = host.descriptors.get(number).blame("write", &[]);
            file.map(|file| host.event_loop.unblock(callback, move || write_all(&file, &bytes).blame("write", &[])))
        },
        "writeText": move |number: i32, text: String| host.descriptors.write_all(number, text.as_bytes()).blame("write", &[]),
    })
}
