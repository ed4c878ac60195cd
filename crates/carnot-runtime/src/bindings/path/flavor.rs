//! The rules of paths. The two flavors differ only in their separators and their roots.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flavor {
    Posix,
    Windows,
}

impl Flavor {
    pub fn separator(self) -> char {
        if self == Flavor::Posix { '/' } else { '\\' }
    }

    fn separates(self) -> impl Fn(char) -> bool + Copy {
        move |character| character == '/' || character == self.separator()
    }

    /// Nothing, a separator, a drive such as `C:` or `C:\`, or a share such as `\\server\share\`.
    pub fn root(self, path: &str) -> &str {
        let device = &path[..self.device_length(path)];
        &path[..device.len() + usize::from(path[device.len()..].starts_with(self.separates()))]
    }

    fn device_length(self, path: &str) -> usize {
        let mut parts = path.splitn(5, self.separates());
        match (path.as_bytes(), [(); 4].map(|()| parts.next())) {
            _ if self == Flavor::Posix => 0,
            ([letter, b':', ..], _) if letter.is_ascii_alphabetic() => 2,
            (_, [Some(""), Some(""), Some(server), Some(share)]) if !server.is_empty() && !share.is_empty() => {
                server.len() + share.len() + 3
            }
            _ => 0,
        }
    }

    pub fn is_absolute(self, path: &str) -> bool {
        self.root(path).contains(self.separates())
    }

    /// The root with our separators, and the names that follow it without `.` and with `..` applied.
    fn parts(self, path: &str) -> (String, Vec<&str>) {
        let (root, is_absolute, mut names) = (self.root(path), self.is_absolute(path), Vec::new());
        for name in path[root.len()..].split(self.separates()).filter(|name| !matches!(*name, "" | ".")) {
            if name != ".." || (names.pop_if(|last| *last != "..").is_none() && !is_absolute) {
                names.push(name);
            }
        }
        let mut root = root.replace('/', self.separator().encode_utf8(&mut [0; 1]));
        root.extend((is_absolute && !root.ends_with(self.separator())).then_some(self.separator()));
        (root, names)
    }

    fn assemble(self, names: &[&str]) -> String {
        names.join(self.separator().encode_utf8(&mut [0; 1]))
    }

    pub fn normalize(self, path: &str) -> String {
        let (root, mut names) = self.parts(path);
        names.extend((names.is_empty() && !self.is_absolute(path)).then_some("."));
        names.extend((!names.is_empty() && path.ends_with(self.separates())).then_some(""));
        root + &self.assemble(&names)
    }

    pub fn join(self, paths: &[&str]) -> String {
        let paths: Vec<_> = paths.iter().copied().filter(|path| !path.is_empty()).collect();
        self.normalize(&self.assemble(&paths))
    }

    pub fn resolve(self, start: &str, paths: &[&str]) -> String {
        let joined = paths.iter().fold(start.to_owned(), |so_far, path| match self.device_length(path) {
            0 if self.is_absolute(path) => so_far[..self.device_length(&so_far)].to_owned() + path,
            _ if self.is_absolute(path) => (*path).to_owned(),
            device => format!("{so_far}{}{}", self.separator(), &path[device..]),
        });
        let (root, names) = self.parts(&joined);
        root + &self.assemble(&names)
    }

    /// Both paths are resolved.
    pub fn relative(self, from: &str, to: &str) -> String {
        let ((from_root, from_names), (to_root, to_names)) = (self.parts(from), self.parts(to));
        let same = |left: &str, right: &str| {
            left == right || (self == Flavor::Windows && left.to_lowercase() == right.to_lowercase())
        };
        if !same(&from_root, &to_root) {
            return to.to_owned();
        }
        let common = from_names.iter().zip(&to_names).take_while(|(left, right)| same(left, right)).count();
        self.assemble(&[&vec![".."; from_names.len() - common], &to_names[common..]].concat())
    }

    /// The folder, which may be empty, and the last name.
    pub fn split_last(self, path: &str) -> (&str, &str) {
        let root = self.root(path);
        let rest = path[root.len()..].trim_end_matches(self.separates());
        rest.rfind(self.separates()).map_or((root, rest), |index| (&path[..root.len() + index], &rest[index + 1..]))
    }

    pub fn dirname(self, path: &str) -> &str {
        Some(self.split_last(path).0).filter(|folder| !folder.is_empty()).unwrap_or(".")
    }

    pub fn basename<'a>(self, path: &'a str, suffix: &str) -> &'a str {
        let name = self.split_last(path).1;
        name.strip_suffix(suffix).filter(|stem| !stem.is_empty() || path == suffix).unwrap_or(name)
    }
}

pub(super) fn split_extension(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').filter(|&dot| dot > 0 && name != "..").unwrap_or(name.len()))
}
