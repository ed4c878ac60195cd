//! `#fs`: the file system's calls. Where one takes a [`Target`], that is a path or a descriptor.

use std::fs::{self, File, FileType, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, PermissionsExt};
use std::sync::Arc;

use carnot::{Bytes, FromJs, Object, Result, Value};
use nix::fcntl::{AT_FDCWD, OFlag};
use nix::sys::stat::{Mode, SFlag, UtimensatFlags, futimens, utimensat};
use nix::sys::time::TimeSpec;
use nix::unistd::{self, AccessFlags};

use super::{Blame, descriptors, encoding, export, text_of};
use crate::host::Host;

enum Target {
    Path(String),
    Descriptor(i32),
}

impl FromJs for Target {
    fn from_js(value: Value) -> Result<Self> {
        if let Value::Number(_) = value { value.to().map(Target::Descriptor) } else { value.to().map(Target::Path) }
    }
}

impl Target {
    /// The call on a descriptor is named with an `f` in front.
    fn call<T>(
        &self,
        host: &Host,
        call: &str,
        on_path: impl FnOnce(&str) -> io::Result<T>,
        on_file: impl FnOnce(&File) -> io::Result<T>,
    ) -> Result<T> {
        match self {
            Target::Path(path) => on_path(path).blame(call, &[path]),
            Target::Descriptor(number) => {
                host.descriptors.get(*number).and_then(|file| on_file(&file)).blame(&format!("f{call}"), &[])
            }
        }
    }
}

pub(crate) fn bind(host: &Arc<Host>, exports: &Object) -> Result<()> {
    exports.set("constants", constants().collect::<std::collections::BTreeMap<_, _>>())?;
    bind_contents(host, exports)?;
    bind_names(host, exports)?;
    bind_attributes(host, exports)
}

fn constants() -> impl Iterator<Item = (&'static str, i64)> {
    macro_rules! named {
        ($flags:ident: $($name:ident)*) => { [$((stringify!($name), $flags::$name.bits().into())),*] };
    }
    let opening = named!(OFlag: O_APPEND O_CREAT O_DIRECTORY O_EXCL O_NOCTTY O_NOFOLLOW O_NONBLOCK O_RDONLY O_RDWR O_SYNC O_TRUNC O_WRONLY);
    let kinds = named!(SFlag: S_IFBLK S_IFCHR S_IFDIR S_IFIFO S_IFLNK S_IFMT S_IFREG S_IFSOCK);
    let modes = [
        ("S_IRWXU", 0o700),
        ("S_IRUSR", 0o400),
        ("S_IWUSR", 0o200),
        ("S_IXUSR", 0o100),
        ("S_IRWXG", 0o70),
        ("S_IRGRP", 0o40),
        ("S_IWGRP", 0o20),
        ("S_IXGRP", 0o10),
        ("S_IRWXO", 0o7),
        ("S_IROTH", 0o4),
        ("S_IWOTH", 0o2),
        ("S_IXOTH", 0o1),
        ("F_OK", 0),
        ("R_OK", 4),
        ("W_OK", 2),
        ("X_OK", 1),
        ("COPYFILE_EXCL", 1),
        ("COPYFILE_FICLONE", 2),
        ("COPYFILE_FICLONE_FORCE", 4),
    ];
    opening.into_iter().chain(kinds).chain(modes)
}

fn open(path: &str, flags: i32, mode: u32) -> Result<File> {
    let (flags, mode) = (OFlag::from_bits_retain(flags) | OFlag::O_CLOEXEC, Mode::from_bits_truncate(mode as _));
    nix::fcntl::open(path, flags, mode).map(File::from).blame("open", &[path])
}

fn read_file(host: &Host, target: Target, flags: i32) -> Result<Vec<u8>> {
    let file = match target {
        Target::Path(path) => Arc::new(open(&path, flags, 0o666)?),
        Target::Descriptor(number) => host.descriptors.get(number).blame("read", &[])?,
    };
    descriptors::read_to_end(&file).blame("read", &[])
}

fn bind_contents(host: &Arc<Host>, exports: &Object) -> Result<()> {
    export!(exports, host {
        "copyFile": |from: String, to: String| copy_file(&from, &to).blame("copyfile", &[&from, &to]),
        "open": move |path: String, flags: i32, mode: u32| open(&path, flags, mode).map(|file| host.descriptors.add(file)),
        "readFile": move |target: Target, flags: i32| read_file(&host, target, flags).map(Bytes),
        "readText": move |target: Target, flags: i32| read_file(&host, target, flags).map(encoding::lossy_text),
        "sync": move |number: i32| host.descriptors.get(number).and_then(|file| file.sync_all()).blame("fsync", &[]),
        "truncate": move |number: i32, length: u64| host.descriptors.get(number).and_then(|file| file.set_len(length)).blame("ftruncate", &[]),
    })
}

/// Copying a file onto itself would empty it.
fn copy_file(from: &str, to: &str) -> io::Result<()> {
    let identity = |path: &str| fs::metadata(path).map(|metadata| (metadata.dev(), metadata.ino()));
    if identity(to).ok() == Some(identity(from)?) { Ok(()) } else { fs::copy(from, to).map(drop) }
}

fn bind_names(host: &Arc<Host>, exports: &Object) -> Result<()> {
    export!(exports, host {
        "link": |from: String, to: String| fs::hard_link(&from, &to).blame("link", &[&from, &to]),
        "mkdir": |path: String, mode: u32| fs::DirBuilder::new().mode(mode).create(&path).blame("mkdir", &[&path]),
        "mkdtemp": |prefix: String| {
            let template = prefix + "XXXXXX";
            unistd::mkdtemp(template.as_str()).map(text_of).blame("mkdtemp", &[&template])
        },
        "readdir": |path: String| read_folder(&path).blame("scandir", &[&path]),
        "readlink": |path: String| fs::read_link(&path).map(text_of).blame("readlink", &[&path]),
        "realpath": |path: String| fs::canonicalize(&path).map(text_of).blame("realpath", &[&path]),
        "rename": |from: String, to: String| fs::rename(&from, &to).blame("rename", &[&from, &to]),
        "rmdir": |path: String| fs::remove_dir(&path).blame("rmdir", &[&path]),
        "removeTree": |path: String| fs::remove_dir_all(&path).blame("rm", &[&path]),
        "symlink": |target: String, path: String| std::os::unix::fs::symlink(&target, &path).blame("symlink", &[&target, &path]),
        "unlink": |path: String| fs::remove_file(&path).blame("unlink", &[&path]),
    })
}

/// The names in order, and the bits of each one's mode that give its kind.
fn read_folder(path: &str) -> io::Result<(Vec<String>, Vec<u32>)> {
    let describe = |entry: io::Result<fs::DirEntry>| {
        entry.and_then(|entry| Ok((text_of(entry.file_name()), kind_bits(entry.file_type()?))))
    };
    let mut entries = fs::read_dir(path)?.map(describe).collect::<io::Result<Vec<_>>>()?;
    entries.sort_unstable();
    Ok(entries.into_iter().unzip())
}

fn kind_bits(kind: FileType) -> u32 {
    let kinds = [
        (kind.is_dir(), SFlag::S_IFDIR),
        (kind.is_symlink(), SFlag::S_IFLNK),
        (kind.is_fifo(), SFlag::S_IFIFO),
        (kind.is_socket(), SFlag::S_IFSOCK),
        (kind.is_char_device(), SFlag::S_IFCHR),
        (kind.is_block_device(), SFlag::S_IFBLK),
    ];
    kinds.into_iter().find(|&(is_it, _)| is_it).map_or(SFlag::S_IFREG, |(_, bits)| bits).bits() as _
}

/// In the order of the fields of `fs.Stats`.
fn stat_fields(metadata: Metadata) -> [f64; 14] {
    let milliseconds = |seconds: i64, nanoseconds: i64| seconds as f64 * 1e3 + nanoseconds as f64 / 1e6;
    let born = metadata.created().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    [
        metadata.dev() as f64,
        metadata.mode().into(),
        metadata.nlink() as f64,
        metadata.uid().into(),
        metadata.gid().into(),
        metadata.rdev() as f64,
        metadata.blksize() as f64,
        metadata.ino() as f64,
        metadata.size() as f64,
        metadata.blocks() as f64,
        milliseconds(metadata.atime(), metadata.atime_nsec()),
        milliseconds(metadata.mtime(), metadata.mtime_nsec()),
        milliseconds(metadata.ctime(), metadata.ctime_nsec()),
        born.map_or(0.0, |born| born.as_secs_f64() * 1e3),
    ]
}

/// If `is_optional`, a missing file gives `None`, which saves making an error.
fn stat(host: &Host, target: Target, follows: bool, is_optional: bool) -> Result<Option<[f64; 14]>> {
    let on_path = |path: &str| match if follows { fs::metadata(path) } else { fs::symlink_metadata(path) } {
        Err(error) if is_optional && matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        found => found.map(Some),
    };
    Ok(target
        .call(host, if follows { "stat" } else { "lstat" }, on_path, |file| file.metadata().map(Some))?
        .map(stat_fields))
}

fn set_times(host: &Host, target: Target, seconds: (f64, f64), follows: bool) -> Result<()> {
    let [accessed, modified] = <[f64; 2]>::from(seconds).map(|time| {
        TimeSpec::new(time.floor() as _, ((time - time.floor()) * 1e6).round().min(999_999.0) as i64 * 1000)
    });
    let flags = if follows { UtimensatFlags::FollowSymlink } else { UtimensatFlags::NoFollowSymlink };
    target.call(
        host,
        "utime",
        |path| Ok(utimensat(AT_FDCWD, path, &accessed, &modified, flags)?),
        |file| Ok(futimens(file, &accessed, &modified)?),
    )
}

fn set_owner(host: &Host, target: Target, owners: (i64, i64), follows: bool) -> Result<()> {
    use std::os::unix::fs::{chown, fchown, lchown};
    let [user, group] = <[i64; 2]>::from(owners).map(|id| u32::try_from(id).ok());
    target.call(
        host,
        "chown",
        |path| if follows { chown(path, user, group) } else { lchown(path, user, group) },
        |file| fchown(file, user, group),
    )
}

fn bind_attributes(host: &Arc<Host>, exports: &Object) -> Result<()> {
    export!(exports, host {
        "access": |path: String, mode: i32| unistd::access(path.as_str(), AccessFlags::from_bits_truncate(mode)).blame("access", &[&path]),
        "chmod": move |target: Target, mode: u32| {
            let permissions = || Permissions::from_mode(mode);
            target.call(&host, "chmod", |path| fs::set_permissions(path, permissions()), |file| file.set_permissions(permissions()))
        },
        "chown": move |target: Target, owners: (i64, i64), follows: bool| set_owner(&host, target, owners, follows),
        "exists": |path: String| unistd::access(path.as_str(), AccessFlags::F_OK).is_ok(),
        "stat": move |target: Target, follows: bool, is_optional: bool| stat(&host, target, follows, is_optional),
        "utimes": move |target: Target, seconds: (f64, f64), follows: bool| set_times(&host, target, seconds, follows),
    })
}
