//! Errors in Node's forms.

use std::io;

use carnot::{Error, Exception};
use nix::errno::Errno;

pub(crate) fn coded(name: &str, code: &str, message: impl Into<String>) -> Error {
    Exception::new(name, message).with("code", code).into()
}

/// Turns the failure of a system call into an error such as `ENOENT: no such file or directory, open 'x'`.
pub(crate) trait Blame<T> {
    /// Takes the path, and for some calls a second.
    fn blame(self, call: &str, paths: &[&str]) -> carnot::Result<T>;
}

impl<T, E: Into<io::Error>> Blame<T> for Result<T, E> {
    fn blame(self, call: &str, paths: &[&str]) -> carnot::Result<T> {
        self.map_err(|error| describe(&error.into(), call, paths).into())
    }
}

fn describe(error: &io::Error, call: &str, paths: &[&str]) -> Exception {
    let errno = error.raw_os_error().map_or(Errno::EINVAL, Errno::from_raw);
    let meaning = match errno {
        Errno::EBADF => "bad file descriptor".to_owned(),
        Errno::EEXIST => "file already exists".to_owned(),
        Errno::EISDIR => "illegal operation on a directory".to_owned(),
        _ => errno.desc().to_lowercase(),
    };
    let (code, quoted) =
        (format!("{errno:?}"), paths.iter().map(|path| format!(" '{path}'")).collect::<Vec<_>>().join(" ->"));
    let exception = Exception::new("Error", format!("{code}: {meaning}, {call}{quoted}"));
    let exception = exception.with("errno", -(errno as i32)).with("code", code.as_str()).with("syscall", call);
    ["path", "dest"].into_iter().zip(paths).fold(exception, |exception, (key, &path)| exception.with(key, path))
}
