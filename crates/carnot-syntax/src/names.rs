//! The interner: each distinct name of a source becomes one small integer.
//!
//! Keywords are interned first, so that the lookup which interns an identifier also classifies it.

use std::sync::LazyLock;

use crate::lexer::TokenKind;
use crate::text::word_at;

/// A name, comparable with the other atoms of its source. The predefined ones are equal in all sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Atom(u32);

macro_rules! predefined {
    ($($constant:ident $text:literal $kind:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant,)* }

        impl Atom {
            $(pub const $constant: Atom = Atom(Position::$constant as u32);)*
        }

        const PREDEFINED_TEXTS: &[&str] = &[$($text,)*];
        const PREDEFINED_KINDS: &[TokenKind] = &[$(TokenKind::$kind,)* TokenKind::Identifier];
    };
}

predefined! {
    BREAK "break" Break, CASE "case" Case, CATCH "catch" Catch, CLASS "class" Class, CONST "const" Const,
    CONTINUE "continue" Continue, DEBUGGER "debugger" Debugger, DEFAULT "default" Default, DELETE "delete" Delete,
    DO "do" Do, ELSE "else" Else, ENUM "enum" Enum, EXPORT "export" Export, EXTENDS "extends" Extends,
    FALSE "false" False, FINALLY "finally" Finally, FOR "for" For, FUNCTION "function" Function, IF "if" If,
    IMPORT "import" Import, IN "in" In, INSTANCEOF "instanceof" Instanceof, NEW "new" New, NULL "null" Null,
    RETURN "return" Return, SUPER "super" Super, SWITCH "switch" Switch, THIS "this" This, THROW "throw" Throw,
    TRUE "true" True, TRY "try" Try, TYPEOF "typeof" Typeof, VAR "var" Var, VOID "void" Void, WHILE "while" While,
    WITH "with" With,

    // Reserved in strict code: the range that `is_strict_reserved` tests.
    IMPLEMENTS "implements" Identifier, INTERFACE "interface" Identifier, LET "let" Identifier,
    PACKAGE "package" Identifier, PRIVATE "private" Identifier, PROTECTED "protected" Identifier,
    PUBLIC "public" Identifier, STATIC "static" Identifier, YIELD "yield" Identifier,

    // Restricted in some places: `is_restricted` tests for everything up to here.
    AWAIT "await" Identifier, EVAL "eval" Identifier, ARGUMENTS "arguments" Identifier,

    AS "as" Identifier, ASYNC "async" Identifier, CONSTRUCTOR "constructor" Identifier, FROM "from" Identifier,
    GET "get" Identifier, META "meta" Identifier, OF "of" Identifier, PROTO "__proto__" Identifier,
    PROTOTYPE "prototype" Identifier, SET "set" Identifier, TARGET "target" Identifier,
    UNDEFINED "undefined" Identifier, USING "using" Identifier, LENGTH "length" Identifier,
    APPLY "apply" Identifier, NAN "NaN" Identifier, INFINITY "Infinity" Identifier,
    PRIVATE_CONSTRUCTOR "#constructor" Identifier,

    // Hidden variables, under names that no identifier can spell. `THIS` is one too.
    NEW_TARGET "new.target" Identifier, ACTIVE_FUNCTION "*function*" Identifier, HOME_OBJECT "*home*" Identifier,
    WITH_OBJECT "*with*" Identifier, EVAL_VARIABLES "*variables*" Identifier, DEFAULT_EXPORT "*default*" Identifier,

    EMPTY "" Identifier,
}

impl Atom {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_predefined(self) -> bool {
        self <= Self::EMPTY
    }

    #[inline]
    pub(crate) fn token_kind(self) -> TokenKind {
        PREDEFINED_KINDS[self.index().min(PREDEFINED_KINDS.len() - 1)]
    }

    /// Whether there is any context in which this is not a valid binding name.
    #[inline]
    pub(crate) fn is_restricted(self) -> bool {
        self <= Self::ARGUMENTS
    }

    pub(crate) fn is_strict_reserved(self) -> bool {
        (Self::IMPLEMENTS..=Self::YIELD).contains(&self)
    }

    pub(crate) fn is_eval_or_arguments(self) -> bool {
        self == Self::EVAL || self == Self::ARGUMENTS
    }
}

/// The names of one source.
#[derive(Clone, Debug)]
pub struct Names {
    /// Open addressing with linear probing, at most half full.
    table: Vec<Entry>,
    text: String,
    /// Where each atom's text starts, and where the last one ends.
    offsets: Vec<u32>,
}

/// Holds a name's first eight bytes, so that most lookups touch nothing else.
#[derive(Clone, Copy, Debug)]
struct Entry {
    prefix: u64,
    len: u32,
    atom: Atom,
}

const VACANT: Entry = Entry { prefix: 0, len: u32::MAX, atom: Atom::EMPTY };

impl Default for Names {
    fn default() -> Self {
        static PREDEFINED: LazyLock<Names> = LazyLock::new(|| {
            let mut names = Names { table: vec![VACANT; 256], text: String::new(), offsets: vec![0] };
            for text in PREDEFINED_TEXTS {
                names.insert(text);
            }
            names
        });
        PREDEFINED.clone()
    }
}

impl Names {
    #[inline]
    pub fn text(&self, atom: Atom) -> &str {
        &self.text[self.range(atom)]
    }

    pub fn find(&self, name: &str) -> Option<Atom> {
        self.find_with_prefix(name.as_bytes(), word_at(name.as_bytes(), 0))
    }

    #[inline]
    fn bytes(&self, atom: Atom) -> &[u8] {
        &self.text.as_bytes()[self.range(atom)]
    }

    #[inline]
    fn range(&self, atom: Atom) -> std::ops::Range<usize> {
        self.offsets[atom.index()] as usize..self.offsets[atom.index() + 1] as usize
    }

    /// `prefix` is the name's first word, padded with zeros.
    #[inline(always)]
    pub(crate) fn find_with_prefix(&self, name: &[u8], prefix: u64) -> Option<Atom> {
        let mut index = hash(name, prefix);
        loop {
            let entry = &self.table[index & (self.table.len() - 1)];
            if entry.prefix == prefix
                && entry.len as usize == name.len()
                && (name.len() <= 8 || self.bytes(entry.atom) == name)
            {
                return Some(entry.atom);
            }
            if entry.len == VACANT.len {
                return None;
            }
            index += 1;
        }
    }

    /// Adds a name that is not there yet.
    pub(crate) fn insert(&mut self, name: &str) -> Atom {
        let atom = Atom(self.offsets.len() as u32 - 1);
        self.text.push_str(name);
        self.offsets.push(self.text.len() as u32);
        if self.offsets.len() * 2 > self.table.len() {
            self.table = vec![VACANT; self.table.len() * 4];
            (0..atom.0).for_each(|earlier| self.place(Atom(earlier)));
        }
        self.place(atom);
        atom
    }

    fn place(&mut self, atom: Atom) {
        let name = self.bytes(atom);
        let entry = Entry { prefix: word_at(name, 0), len: name.len() as u32, atom };
        let mask = self.table.len() - 1;
        let mut index = hash(name, entry.prefix) & mask;
        while self.table[index].len != VACANT.len {
            index = (index + 1) & mask;
        }
        self.table[index] = entry;
    }
}

#[inline(always)]
fn hash(name: &[u8], prefix: u64) -> usize {
    let mix = |word: u64| {
        let product = u128::from(word) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    };
    let mut hash = mix(prefix);
    let mut end = name.len();
    while end > 8 {
        end -= 8;
        hash = mix(hash ^ word_at(name, end));
    }
    (hash >> 33) as usize
}
