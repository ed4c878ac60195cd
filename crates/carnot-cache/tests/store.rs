use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use carnot_cache::{Cache, Key};
use tempfile::TempDir;

fn new_cache() -> (TempDir, Cache) {
    let folder = TempDir::new().unwrap();
    let cache = Cache::new(folder.path()).unwrap();
    (folder, cache)
}

fn path_of(folder: &TempDir, key: Key) -> PathBuf {
    folder.path().join("compiled-code").join(key.to_string())
}

#[test]
fn an_entry_is_found_by_its_settings_and_content() {
    let (_folder, cache) = new_cache();
    cache.write(cache.key("fast", b"source"), b"code").unwrap();
    assert_eq!(cache.read(cache.key("fast", b"source")).unwrap(), b"code");
    assert_eq!(cache.read(cache.key("slow", b"source")), None);
    assert_eq!(cache.read(cache.key("fast", b"sources")), None);
}

#[test]
fn a_damaged_or_misplaced_entry_is_missing() {
    let (folder, cache) = new_cache();
    let (key, other) = (cache.key(1, b""), cache.key(2, b""));
    cache.write(key, b"some code").unwrap();
    let whole = fs::read(path_of(&folder, key)).unwrap();
    fs::copy(path_of(&folder, key), path_of(&folder, other)).unwrap();
    assert_eq!(cache.read(other), None);
    for index in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[index] ^= 1;
        for damaged in [&flipped, &whole[..index]] {
            fs::write(path_of(&folder, key), damaged).unwrap();
            assert_eq!(cache.read(key), None);
        }
    }
}

#[test]
fn what_other_users_could_have_written_is_refused() {
    let (folder, cache) = new_cache();
    let key = cache.key((), b"");
    let file = path_of(&folder, key);
    cache.write(key, b"code").unwrap();
    fs::set_permissions(&file, Permissions::from_mode(0o666)).unwrap();
    assert_eq!(cache.read(key), None);

    cache.write(key, b"code").unwrap();
    fs::set_permissions(file.parent().unwrap(), Permissions::from_mode(0o777)).unwrap();
    assert_eq!(cache.read(key), None);
    assert!(cache.write(key, b"code").is_err());
}

#[test]
fn the_entry_used_longest_ago_is_evicted() {
    let (folder, cache) = new_cache();
    let cache = cache.with_capacity(2 * 4096);
    let keys = [0, 1, 2].map(|number| cache.key(number, b""));
    fs::write(folder.path().join("notes"), [0; 10_000]).unwrap();
    for (key, age) in [(keys[0], 20), (keys[1], 10)] {
        cache.write(key, b"code").unwrap();
        File::open(path_of(&folder, key)).unwrap().set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
    }
    cache.read(keys[0]).unwrap();
    cache.write(keys[2], b"code").unwrap();
    assert!(cache.write(keys[1], &[0; 10_000]).is_err());
    assert_eq!(keys.map(|key| cache.read(key).is_some()), [true, false, true]);
    assert!(folder.path().join("notes").exists());
}

#[test]
fn readers_never_see_part_of_a_write() {
    let (_folder, cache) = new_cache();
    let (cache, key) = (&cache, cache.key((), b""));
    std::thread::scope(|scope| {
        for byte in 0..4 {
            scope.spawn(move || {
                for _ in 0..20 {
                    cache.write(key, &[byte; 50_000]).unwrap();
                    let read = cache.read(key).unwrap();
                    assert_eq!(read, [read[0]; 50_000]);
                }
            });
        }
    });
}
