//! The recursive-descent parser: its entry points, its state, and how it consumes tokens and fails.
//!
//! Early errors and scope analysis are part of the one pass. The first error ends the parse, so no state is
//! restored on the way out.

mod arrow;
mod binding;
mod class;
mod expression;
mod function;
mod iteration;
mod member;
mod module;
mod object;
mod pattern;
mod primary;
mod resolver;
mod statement;

use std::borrow::Cow;

use bitflags::bitflags;
pub(crate) use resolver::NameTable;
use rustc_hash::FxHashSet;

use self::function::Pass;
use self::module::Exports;
use self::resolver::Resolver;
use self::statement::Label;
use crate::ast::{
    Ast, Expression, ExpressionId, ExpressionKind, Function, Id, List, Statement, StatementId, StatementKind,
};
use crate::lexer::{Lexer, TokenKind};
use crate::outline::Summaries;
use crate::scope::{ScopeId, ScopeKind};
use crate::{Atom, Error, ErrorKind, Names, Outline, Span, StackLimit, SummaryId, message};

/// Checks a regular expression literal, and gives the whole message if it is malformed.
pub type RegExpValidator = fn(pattern: &[u8], flags: &[u8]) -> Result<(), String>;

#[derive(Clone)]
pub struct Options {
    pub stack_limit: StackLimit,
    pub validate_regexp: RegExpValidator,
    /// If false, the tree of every function is kept.
    pub lazy: bool,
    /// Whether `%Name` is the name of a variable, as under V8's `--allow-natives-syntax`.
    pub allows_natives: bool,
}

/// What a source is to be parsed as.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Script,
    Module,
    /// An indirect `eval` has the default context and no private names.
    Eval {
        context: Context,
        has_private_name: &'a dyn Fn(&str) -> bool,
    },
    /// The one function that the `Function` constructor assembles, whose `)` must be at `parameters_end`.
    DynamicFunction {
        parameters_end: u32,
    },
}

#[derive(Debug)]
pub struct Program {
    pub ast: Ast,
    pub scope: ScopeId,
    pub body: List<StatementId>,
    pub is_strict: bool,
    pub has_top_level_await: bool,
}

bitflags! {
    /// What the surrounding code allows.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Context: u16 {
        const STRICT = 1 << 0;
        const NEW_TARGET = 1 << 1;
        const SUPER_PROPERTY = 1 << 2;
        const SUPER_CALL = 1 << 3;
        /// In a field initializer or static block.
        const NO_ARGUMENTS = 1 << 4;
        /// `yield` is an operator.
        const YIELD = 1 << 5;
        /// `await` is an operator.
        const AWAIT = 1 << 6;
        /// `await` is neither an operator nor an identifier.
        const NO_AWAIT = 1 << 7;
        const PARAMETERS = 1 << 8;
        /// In the head of a `for`, where `in` is no operator.
        const NO_IN = 1 << 9;
        const RETURN = 1 << 10;
        const BREAK = 1 << 11;
        const CONTINUE = 1 << 12;
        const TOP_LEVEL = 1 << 13;

        /// What arrow functions and direct `eval` take from their surroundings.
        const INHERITED = Self::STRICT.bits() | Self::NEW_TARGET.bits() | Self::SUPER_PROPERTY.bits()
            | Self::SUPER_CALL.bits() | Self::NO_ARGUMENTS.bits();
    }
}

/// Checks a whole source, and builds the tree of the code that runs first.
pub fn parse_program(source: &[u8], goal: Goal<'_>, options: &Options) -> Result<(Program, Outline), Error> {
    if i32::try_from(source.len()).is_err() {
        return Err(Error { kind: ErrorKind::TooLong, span: Span::default() });
    }
    let is_module = matches!(goal, Goal::Module);
    let lexer = Lexer::new(source, Cow::Owned(Names::default()), 0, is_module);
    let mut parser = Parser::new(lexer, Pass::First(Summaries::default()), NameTable::default(), is_module, options);
    let (scope, body) = parser.program(goal).map_err(|Failed| parser.take_error())?;

    let Parser { ast, lexer, pass, resolver, context, has_top_level_await, .. } = parser;
    let Pass::First(summaries) = pass else { unreachable!("a parser stays in its pass") };
    let names = lexer.names.into_owned();
    let outline = Outline { names, summaries, is_module, spare_table: resolver.into_table().into() };
    Ok((Program { ast, scope, body, is_strict: context.contains(Context::STRICT), has_top_level_await }, outline))
}

/// Builds the tree of a function that [`parse_program`] has checked. This can fail only for lack of stack.
pub fn parse_function(
    source: &[u8],
    outline: &Outline,
    function: SummaryId,
    options: &Options,
) -> Result<(Ast, Id<Function>), Error> {
    let start = outline[function].parameters_start;
    let lexer = Lexer::new(source, Cow::Borrowed(&outline.names), start, outline.is_module);
    let table = outline.spare_table.try_lock().map(|mut spare| std::mem::take(&mut *spare)).unwrap_or_default();
    let pass = Pass::again(&outline.summaries, function);
    let mut parser = Parser::new(lexer, pass, table, outline.is_module, options);
    let function = parser.saved_function(&outline[function]).map_err(|Failed| parser.take_error())?;
    if let Ok(mut spare) = outline.spare_table.try_lock() {
        *spare = parser.resolver.into_table();
    }
    Ok((parser.ast, function))
}

/// The error itself waits in the parser, which keeps results small enough for registers.
struct Failed;

type Parsed<T> = Result<T, Failed>;

struct Parser<'a> {
    lexer: Lexer<'a>,
    ast: Ast,
    resolver: Resolver,
    pass: Pass<'a>,
    options: Options,
    context: Context,
    is_module: bool,
    has_top_level_await: bool,
    error: Option<Error>,
    /// Errors in the literals being parsed, which lapse if the literal turns out to be a pattern.
    cover_errors: Vec<(Span, &'static str)>,
    labels: Vec<Label>,
    /// How many of `labels` belong to enclosing functions.
    outer_labels: usize,
    /// Where the latest parenthesized expression's content starts.
    parenthesized_start: u32,
    /// Counts the defaults and computed keys of binding patterns.
    binding_expressions: u32,
    /// The first repeated name in the parameters being parsed.
    duplicate_parameter: Option<Span>,
    /// The starts of arrow functions that would be costly to mistake for expressions a second time.
    known_arrows: FxHashSet<u32>,
    exports: Exports,
}

impl<'a> Parser<'a> {
    fn new(lexer: Lexer<'a>, pass: Pass<'a>, table: NameTable, is_module: bool, options: &Options) -> Self {
        let mut ast = Ast::default();
        Self {
            lexer,
            resolver: Resolver::new(table, &mut ast),
            ast,
            pass,
            options: options.clone(),
            context: Context::empty(),
            is_module,
            has_top_level_await: false,
            error: None,
            cover_errors: Vec::new(),
            labels: Vec::new(),
            outer_labels: 0,
            parenthesized_start: u32::MAX,
            binding_expressions: 0,
            duplicate_parameter: None,
            known_arrows: FxHashSet::default(),
            exports: Exports::default(),
        }
    }

    fn program(&mut self, goal: Goal<'_>) -> Parsed<(ScopeId, List<StatementId>)> {
        let (kind, context) = match goal {
            Goal::Script | Goal::DynamicFunction { .. } => (ScopeKind::Script, Context::empty()),
            Goal::Module => (ScopeKind::Module, Context::STRICT | Context::AWAIT | Context::TOP_LEVEL),
            Goal::Eval { context, .. } => (ScopeKind::Eval, context & Context::INHERITED),
        };
        self.context = context;
        let scope = self.open_scope(kind);
        let body = match goal {
            Goal::Module => self.module_items()?,
            Goal::DynamicFunction { parameters_end } => self.dynamic_function(parameters_end)?,
            Goal::Script | Goal::Eval { .. } => self.body_statements(TokenKind::End, true)?,
        };
        self.expect(TokenKind::End)?;
        self.declare_if_referenced(Atom::THIS, crate::scope::VariableKind::Hidden);
        self.close_scope();

        let is_declared = |name| matches!(goal, Goal::Eval { has_private_name, .. } if has_private_name(name));
        let undeclared = self.resolver.unresolved().find(|&(name, _)| {
            let text = self.lexer.names.text(name);
            text.starts_with('#') && !is_declared(text)
        });
        if let Some((name, start)) = undeclared {
            let span = Span::new(start, start + self.lexer.names.text(name).len() as u32);
            return Err(self.fail_with_name(span, message::UNDECLARED_PRIVATE_NAME, name));
        }
        Ok((scope, body))
    }

    #[inline(always)]
    fn kind(&self) -> TokenKind {
        self.lexer.token.kind
    }

    #[inline(always)]
    fn at(&self, kind: TokenKind) -> bool {
        self.kind() == kind
    }

    #[inline(always)]
    fn at_word(&self, word: Atom) -> bool {
        self.lexer.token.is_word(word)
    }

    #[inline(always)]
    fn token_span(&self) -> Span {
        self.lexer.token.span
    }

    #[inline(always)]
    fn start(&self) -> u32 {
        self.lexer.token.span.start
    }

    #[inline(always)]
    fn follows_newline(&self) -> bool {
        self.lexer.token.follows_newline
    }

    #[inline(always)]
    fn span_from(&self, start: u32) -> Span {
        Span::new(start, self.lexer.previous_end)
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.lexer.advance();
    }

    #[inline(always)]
    fn eat(&mut self, kind: TokenKind) -> bool {
        let matches = self.at(kind);
        if matches {
            self.advance();
        }
        matches
    }

    fn eat_word(&mut self, word: Atom) -> bool {
        let matches = self.at_word(word);
        if matches {
            self.advance();
        }
        matches
    }

    #[inline(always)]
    fn expect(&mut self, kind: TokenKind) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn expect_word(&mut self, word: Atom) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Consumes the comma after an element of a list that `closer` ends.
    #[inline(always)]
    fn separator(&mut self, closer: TokenKind) -> Parsed<()> {
        if self.at(closer) { Ok(()) } else { self.expect(TokenKind::Comma) }
    }

    #[inline]
    fn at_statement_end(&self) -> bool {
        matches!(self.kind(), TokenKind::Semicolon | TokenKind::RightBrace | TokenKind::End) || self.follows_newline()
    }

    /// <https://tc39.es/ecma262/#sec-automatic-semicolon-insertion>
    #[inline]
    fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(TokenKind::Semicolon) || self.at_statement_end() { Ok(()) } else { Err(self.unexpected()) }
    }

    #[inline(always)]
    fn is_strict(&self) -> bool {
        self.context.contains(Context::STRICT)
    }

    #[inline(always)]
    fn with_context<T>(&mut self, context: Context, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.context, context);
        let result = parse(self);
        self.context = outer;
        result
    }

    /// Parses something inside brackets, where `in` is an operator again.
    #[inline(always)]
    fn allowing_in<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.with_context(self.context - Context::NO_IN, parse)
    }

    #[inline(always)]
    fn finish_expression(&mut self, start: u32, kind: ExpressionKind) -> ExpressionId {
        self.ast.add(Expression { span: self.span_from(start), kind, is_parenthesized: false })
    }

    #[inline(always)]
    fn finish_statement(&mut self, start: u32, kind: StatementKind) -> StatementId {
        self.ast.add(Statement { span: self.span_from(start), kind })
    }

    /// Every cycle of recursive calls passes through this.
    #[inline(always)]
    fn check_stack(&mut self) -> Parsed<()> {
        if self.options.stack_limit.is_exceeded() { Err(self.too_deep()) } else { Ok(()) }
    }

    #[cold]
    fn too_deep(&mut self) -> Failed {
        self.error = Some(Error { kind: ErrorKind::TooDeep, span: self.token_span() });
        Failed
    }

    #[cold]
    fn fail(&mut self, span: Span, message: &str) -> Failed {
        self.error = Some(Error { kind: ErrorKind::Syntax(message.to_owned()), span });
        Failed
    }

    #[cold]
    fn fail_here(&mut self, message: &str) -> Failed {
        self.fail(self.token_span(), message)
    }

    #[cold]
    fn fail_with(&mut self, span: Span, template: &str, detail: &str) -> Failed {
        self.fail(span, &template.replacen('%', detail, 1))
    }

    #[cold]
    fn fail_with_name(&mut self, span: Span, template: &str, name: Atom) -> Failed {
        let name = self.lexer.names.text(name).to_owned();
        self.fail_with(span, template, &name)
    }

    /// Reports the current token.
    #[cold]
    fn unexpected(&mut self) -> Failed {
        let token = self.lexer.token;
        let template = match token.kind {
            TokenKind::End => message::UNEXPECTED_END,
            TokenKind::Illegal => self.lexer.complaint,
            TokenKind::Number | TokenKind::BigInt => message::UNEXPECTED_NUMBER,
            TokenKind::String => message::UNEXPECTED_STRING,
            TokenKind::TemplatePart | TokenKind::TemplateTail => message::UNEXPECTED_TEMPLATE,
            TokenKind::EscapedKeyword => message::ESCAPED_KEYWORD,
            TokenKind::Enum => message::UNEXPECTED_RESERVED,
            TokenKind::Identifier if token.atom == Atom::AWAIT => message::UNEXPECTED_RESERVED,
            TokenKind::Identifier if token.atom.is_strict_reserved() && self.is_strict() => {
                message::UNEXPECTED_STRICT_RESERVED
            }
            TokenKind::Identifier | TokenKind::PrivateName => message::UNEXPECTED_IDENTIFIER,
            _ => message::UNEXPECTED_TOKEN,
        };
        self.fail_with(token.span, template, &String::from_utf8_lossy(token.span.text(self.lexer.source)))
    }

    fn take_error(&mut self) -> Error {
        self.error.take().expect("`Failed` is made only where an error is stored")
    }
}
