//! `#system`: the machine and the user.

use std::net::IpAddr;
use std::sync::Arc;

use carnot::{Object, Result};
use nix::errno::Errno;
use nix::unistd::{self, User};

use super::{Blame, export};
use crate::host::Host;

pub(crate) fn bind(host: &Arc<Host>, exports: &Object) -> Result<()> {
    export!(exports, host {
        "addressFamily": |text: String| text.parse().map_or(0, |address: IpAddr| if address.is_ipv4() { 4 } else { 6 }),
        "errors": || {
            let known = (1..=u8::MAX.into()).map(Errno::from_raw).filter(|&errno| errno != Errno::UnknownErrno);
            known.map(|errno| (format!("{errno:?}"), errno as i32)).collect::<Vec<_>>()
        },
        "names": || {
            let names = nix::sys::utsname::uname().blame("uname", &[])?;
            let parts = [names.sysname(), names.nodename(), names.release(), names.version(), names.machine()];
            Ok::<_, carnot::Error>(parts.map(|part| part.to_string_lossy().into_owned()))
        },
        "parallelism": || std::thread::available_parallelism().map_or(1, usize::from),
        "status": status,
        "user": || {
            let user = User::from_uid(unistd::geteuid()).and_then(|user| user.ok_or(Errno::ENOENT)).blame("uv_os_get_passwd", &[])?;
            let [home, shell] = [user.dir, user.shell].map(|path| path.to_string_lossy().into_owned());
            Ok::<_, carnot::Error>((user.uid.as_raw(), user.gid.as_raw(), user.name, home, shell))
        },
    })
}

/// The total and the free memory, the seconds since the system started, and the load averages.
#[cfg(target_os = "linux")]
fn status() -> Result<(u64, u64, f64, [f64; 3])> {
    let status = nix::sys::sysinfo::sysinfo().blame("sysinfo", &[])?;
    Ok((status.ram_total(), status.ram_unused(), status.uptime().as_secs_f64(), status.load_average().into()))
}

#[cfg(not(target_os = "linux"))]
fn status() -> Result<()> {
    Err(Errno::ENOSYS).blame("sysinfo", &[])
}
