//! `#child_process`: starting programs. No shell is involved unless the caller names one as the program.

use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use carnot::{Bytes, Function, Object, Result, Value};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{Blame, descriptors, export};
use crate::event_loop::Id;
use crate::host::Host;

pub(crate) fn bind(host: &Arc<Host>, exports: &Object) -> Result<()> {
    export!(exports, host {
        "run": move |options: Object| run(&host, &options),
        "start": move |options: Object, on_exit: Function| start(&host, &options, on_exit),
    })
}

/// `"pipe"`, `"ignore"`, or a descriptor.
fn stream(host: &Host, choice: &Value) -> Result<Stdio> {
    Ok(match choice {
        Value::Number(_) => {
            host.descriptors.get(choice.to()?).and_then(|file| file.try_clone()).blame("spawn", &[])?.into()
        }
        _ if choice.to::<String>()? == "pipe" => Stdio::piped(),
        _ => Stdio::null(),
    })
}

fn spawn(host: &Host, options: &Object) -> Result<Child> {
    let file: String = options.get("file")?;
    let (input, output, errors) = options.get("stdio")?;
    let mut command = Command::new(&file);
    command
        .args(options.get::<Vec<String>>("args")?)
        .env_clear()
        .envs(options.get::<Vec<(String, String)>>("environment")?);
    command.stdin(stream(host, &input)?).stdout(stream(host, &output)?).stderr(stream(host, &errors)?);
    options.get::<Option<String>>("cwd")?.map(|folder| command.current_dir(folder));
    options.get::<Option<String>>("argv0")?.map(|name| command.arg0(name));
    options.get::<Option<u32>>("uid")?.map(|id| command.uid(id));
    options.get::<Option<u32>>("gid")?.map(|id| command.gid(id));
    options.get::<bool>("detached")?.then(|| command.process_group(0));
    command.spawn().blame("spawn", &[&file])
}

/// The status and the signal, of which one is present.
type Ending = (Option<i32>, Option<i32>);

fn ending(status: io::Result<ExitStatus>) -> Result<Ending> {
    status.map(|status| (status.code(), status.signal())).blame("wait", &[])
}

fn take_pipes(child: &mut Child) -> [Option<OwnedFd>; 3] {
    [child.stdin.take().map(Into::into), child.stdout.take().map(Into::into), child.stderr.take().map(Into::into)]
}

/// Gives the process id, the request that waits for its end, and the descriptors of its pipes.
fn start(host: &Host, options: &Object, on_exit: Function) -> Result<(u32, Id, [Option<i32>; 3])> {
    let mut child = spawn(host, options)?;
    let pipes = take_pipes(&mut child).map(|pipe| pipe.map(|pipe| host.descriptors.add(pipe)));
    Ok((child.id(), host.event_loop.unblock(on_exit, move || ending(child.wait())), pipes))
}

/// The process id, its ending, its two outputs, and the code of the limit that it broke.
type Finished = (u32, Ending, [Option<Bytes>; 2], Option<&'static str>);

fn run(host: &Host, options: &Object) -> Result<Finished> {
    let (input, most_bytes) =
        (options.get::<Option<Bytes>>("input")?.unwrap_or_default(), options.get::<f64>("maxBuffer")? as u64);
    let (timeout, signal) =
        (options.get::<Option<u32>>("timeout")?, Signal::try_from(options.get::<i32>("killSignal")?).ok());
    let mut child = spawn(host, options)?;
    let (id, [to_child, output, errors]) =
        (child.id(), take_pipes(&mut child).map(|pipe| pipe.map(std::fs::File::from)));
    let (breach, breaches) = mpsc::channel();
    std::thread::scope(|scope| {
        // A program may end without reading its input.
        scope.spawn(move || to_child.map(|pipe| descriptors::write_all(&pipe, &input.0)));
        let readers = [output, errors].map(|pipe| {
            pipe.map(|pipe| (pipe, breach.clone()))
                .map(|(pipe, breach)| scope.spawn(move || collect(pipe, most_bytes, &breach)))
        });
        let waiter = scope.spawn(move || (child.wait(), drop(breach)).0);
        let broken = match breaches
            .recv_timeout(timeout.map_or(Duration::MAX, |timeout| Duration::from_millis(timeout.into())))
        {
            Err(mpsc::RecvTimeoutError::Timeout) => Some("ETIMEDOUT"),
            other => other.ok(),
        };
        broken.filter(|_| !waiter.is_finished()).map(|_| kill(Pid::from_raw(id as i32), signal));
        let status = waiter.join().unwrap_or_else(|_| Err(io::ErrorKind::Other.into()));
        Ok((id, ending(status)?, readers.map(|reader| reader?.join().ok()), broken))
    })
}

fn collect(pipe: std::fs::File, most_bytes: u64, breach: &mpsc::Sender<&'static str>) -> Bytes {
    let mut bytes = Vec::new();
    if pipe.take(most_bytes.saturating_add(1)).read_to_end(&mut bytes).is_ok_and(|length| length as u64 > most_bytes) {
        // The other output may have broken the limit first.
        let _ = breach.send("ENOBUFS");
    }
    Bytes(bytes)
}
