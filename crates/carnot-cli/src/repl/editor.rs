//! Reading input, with history and completion.

use std::io;
use std::sync::mpsc;

use carnot::{Function, Realm};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor, Helper, highlight::Highlighter, hint::Hinter};

/// Where the next input goes. It is dropped at the end of the input.
pub type Request = async_channel::Sender<String>;

const NAMES_OF: &str = "value => {
    const names = new Set();
    for (let object = Object(value); object !== null; object = Object.getPrototypeOf(object)) {
        if (!ArrayBuffer.isView(object)) Object.getOwnPropertyNames(object).forEach(name => names.add(name));
    }
    return [...names].filter(name => /^[\\p{ID_Start}$_]/u.test(name)).sort();
}";

pub fn start(realm: Realm, stack_size: usize) -> io::Result<mpsc::Sender<Request>> {
    let (sender, requests) = mpsc::channel();
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
    let mut editor = Editor::with_config(config).map_err(io::Error::other)?;
    editor.set_helper(Some(Assistant(realm)));
    // Completion runs scripts, which expect as much stack as on the main thread.
    std::thread::Builder::new().stack_size(2 * stack_size).spawn(move || serve(editor, &requests))?;
    Ok(sender)
}

/// A history that cannot be read or saved is no reason to stop.
fn serve(mut editor: Editor<Assistant, FileHistory>, requests: &mpsc::Receiver<Request>) {
    let history = std::env::home_dir().map(|home| home.join(".carnot_history"));
    history.as_ref().map(|path| editor.load_history(path));
    for request in requests {
        let input = match editor.readline("> ") {
            Err(ReadlineError::Interrupted) => String::new(),
            Err(_) => return,
            Ok(input) => input,
        };
        history.as_ref().map(|path| editor.append_history(path));
        let _ = request.try_send(input);
    }
}

struct Assistant(Realm);

impl Assistant {
    fn names_of(&self, object: &str) -> carnot::Result<Vec<String>> {
        self.0.eval::<Function>(NAMES_OF)?.call((self.0.eval::<carnot::Value>(object)?,))
    }
}

impl Completer for Assistant {
    type Candidate = String;

    /// Only a chain of names is evaluated, so that completing calls nothing but getters.
    fn complete(&self, line: &str, position: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let before = &line[..position];
        let chain =
            &before[before.trim_end_matches(|letter: char| letter.is_alphanumeric() || "$_.".contains(letter)).len()..];
        let (object, prefix) = chain.rsplit_once('.').unwrap_or(("globalThis", chain));
        let names = self.names_of(object).unwrap_or_default();
        Ok((position - prefix.len(), names.into_iter().filter(|name| name.starts_with(prefix)).collect()))
    }
}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_incomplete = super::is_incomplete(&self.0, context.input());
        Ok(if is_incomplete { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Hinter for Assistant {
    type Hint = String;
}

impl Highlighter for Assistant {}

impl Helper for Assistant {}
