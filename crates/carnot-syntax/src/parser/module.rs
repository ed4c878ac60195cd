//! Imports and exports.

use rustc_hash::FxHashSet;

use super::{Parsed, Parser};
use crate::ast::{Id, ImportAttribute, List, ModuleRequest, Name, Specifier, StatementId, StatementKind};
use crate::lexer::TokenKind;
use crate::literal::cooked_value;
use crate::scope::{Usage, VariableKind};
use crate::{Atom, Span, message};

#[derive(Default)]
pub(super) struct Exports {
    names: FxHashSet<Atom>,
    /// The variables that are exported, which may be declared later in the module.
    locals: Vec<Name>,
}

impl Parser<'_> {
    pub(super) fn module_items(&mut self) -> Parsed<List<StatementId>> {
        let list = self.ast.open_list();
        while !self.at(TokenKind::End) {
            let start = self.start();
            let is_import =
                self.at(TokenKind::Import) && !matches!(self.lexer.peek().kind, TokenKind::LeftParen | TokenKind::Dot);
            let item = if is_import || self.at(TokenKind::Export) {
                self.advance();
                let kind = if is_import { self.import_declaration()? } else { self.export_declaration()? };
                self.finish_statement(start, kind)
            } else {
                self.list_item()?
            };
            self.ast.append(item);
        }
        for local in std::mem::take(&mut self.exports.locals) {
            let Some(variable) = self.own_variable(local.atom) else {
                return Err(self.fail_with_name(local.span, message::UNDEFINED_EXPORT, local.atom));
            };
            self.ast[variable].usage |= Usage::EXPORTED;
        }
        Ok(self.ast.close_list(list))
    }

    fn import_declaration(&mut self) -> Parsed<StatementKind> {
        let specifiers = self.ast.open_list();
        if !self.at(TokenKind::String) {
            self.import_clause()?;
            self.expect_word(Atom::FROM)?;
        }
        Ok(StatementKind::Import { specifiers: self.ast.close_list(specifiers), request: self.module_request()? })
    }

    fn import_clause(&mut self) -> Parsed<()> {
        if self.at(TokenKind::Identifier) {
            self.import_binding(Some(Name { atom: Atom::DEFAULT, span: self.token_span() }))?;
            if !self.eat(TokenKind::Comma) {
                return Ok(());
            }
        }
        if self.eat(TokenKind::Star) {
            self.expect_word(Atom::AS)?;
            return self.import_binding(None);
        }
        self.expect(TokenKind::LeftBrace)?;
        while !self.eat(TokenKind::RightBrace) {
            let bookmark = self.lexer.bookmark();
            let original = self.export_name()?;
            if !self.eat_word(Atom::AS) {
                self.lexer.rewind(bookmark);
            }
            self.import_binding(Some(original))?;
            self.separator(TokenKind::RightBrace)?;
        }
        Ok(())
    }

    fn import_binding(&mut self, original: Option<Name>) -> Parsed<()> {
        let alias = self.binding_name()?;
        self.ast.append(Specifier { original, alias });
        self.declare(alias, VariableKind::Import)
    }

    /// An identifier name or a string.
    fn export_name(&mut self) -> Parsed<Name> {
        let token = self.lexer.token;
        if token.is_name() {
            self.advance();
            return Ok(Name { atom: token.atom, span: token.span });
        }
        let span = self.string_literal()?;
        let text = Span::new(span.start + 1, span.end - 1).text(self.lexer.source);
        let name =
            String::from_utf16(&cooked_value(text)).map_err(|_| self.fail(span, message::MALFORMED_EXPORT_NAME))?;
        Ok(Name { atom: self.lexer.intern(&name), span })
    }

    fn string_literal(&mut self) -> Parsed<Span> {
        if !self.at(TokenKind::String) {
            return Err(self.unexpected());
        }
        let literal = self.literal()?;
        Ok(self.ast[literal].span)
    }

    /// The specifier and attributes that end a declaration.
    fn module_request(&mut self) -> Parsed<Id<ModuleRequest>> {
        let specifier = self.string_literal()?;
        let attributes = self.ast.open_list();
        if self.eat(TokenKind::With) {
            self.expect(TokenKind::LeftBrace)?;
            let mut keys = FxHashSet::default();
            while !self.eat(TokenKind::RightBrace) {
                let key = self.export_name()?;
                if !keys.insert(key.atom) {
                    return Err(self.fail_with_name(key.span, message::DUPLICATE_ATTRIBUTE, key.atom));
                }
                self.expect(TokenKind::Colon)?;
                let value = self.string_literal()?;
                self.ast.append(ImportAttribute { key, value });
                self.separator(TokenKind::RightBrace)?;
            }
        }
        self.semicolon()?;
        let attributes = self.ast.close_list(attributes);
        Ok(self.ast.add(ModuleRequest { specifier, attributes }))
    }

    fn export_declaration(&mut self) -> Parsed<StatementKind> {
        match self.kind() {
            TokenKind::Star => self.export_all(),
            TokenKind::LeftBrace => self.export_list(),
            TokenKind::Default => self.export_default(),
            _ => self.export_variables(),
        }
    }

    fn add_export(&mut self, name: Name) -> Parsed<()> {
        let is_new = self.exports.names.insert(name.atom);
        if is_new { Ok(()) } else { Err(self.fail_with_name(name.span, message::DUPLICATE_EXPORT, name.atom)) }
    }

    fn export_all(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let alias = if self.eat_word(Atom::AS) { Some(self.export_name()?) } else { None };
        alias.map_or(Ok(()), |alias| self.add_export(alias))?;
        self.expect_word(Atom::FROM)?;
        Ok(StatementKind::ExportAll { request: self.module_request()?, alias })
    }

    fn export_list(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let specifiers = self.ast.open_list();
        let first_local = self.exports.locals.len();
        let mut first_string = None;
        while !self.eat(TokenKind::RightBrace) {
            if self.at(TokenKind::String) {
                first_string.get_or_insert(self.token_span());
            }
            let original = self.export_name()?;
            let alias = if self.eat_word(Atom::AS) { self.export_name()? } else { original };
            self.add_export(alias)?;
            self.exports.locals.push(original);
            self.ast.append(Specifier { original: Some(original), alias });
            self.separator(TokenKind::RightBrace)?;
        }
        let specifiers = self.ast.close_list(specifiers);
        if self.eat_word(Atom::FROM) {
            self.exports.locals.truncate(first_local);
            return Ok(StatementKind::ExportNamed { request: Some(self.module_request()?), specifiers });
        }
        if let Some(span) = first_string {
            return Err(self.fail(span, message::STRING_EXPORT_WITHOUT_FROM));
        }
        self.semicolon()?;
        Ok(StatementKind::ExportNamed { request: None, specifiers })
    }

    fn export_default(&mut self) -> Parsed<StatementKind> {
        let keyword = self.token_span();
        self.add_export(Name { atom: Atom::DEFAULT, span: keyword })?;
        self.advance();
        let declaration = if self.at(TokenKind::Function) || self.at_async_function() {
            self.function_declaration(Some(Atom::DEFAULT_EXPORT))?
        } else if self.at(TokenKind::Class) {
            self.class_declaration(Some(Atom::DEFAULT_EXPORT))?
        } else {
            let start = self.start();
            self.add_variable(Atom::DEFAULT_EXPORT, VariableKind::Const, keyword.start);
            let value = self.assignment()?;
            self.semicolon()?;
            self.finish_statement(start, StatementKind::Expression(value))
        };
        let variable = self.current_scope().last_variable.expect("the declaration has just added a variable");
        self.ast[variable].usage |= Usage::EXPORTED;
        Ok(StatementKind::ExportDefault(declaration))
    }

    fn export_variables(&mut self) -> Parsed<StatementKind> {
        use TokenKind::{Class, Const, Function, Var};
        let is_declaration = matches!(self.kind(), Var | Const | Function | Class)
            || (self.at_word(Atom::LET) && self.declaration_kind(false).is_some())
            || self.at_async_function();
        if !is_declaration {
            return Err(self.unexpected());
        }
        let declaration = self.list_item()?;
        let names = match self.ast[declaration].kind {
            StatementKind::Variables(variables) => self.ast.bound_names(variables),
            _ => {
                let variable = self.current_scope().last_variable.expect("the declaration has just added a variable");
                vec![Name { atom: self.ast[variable].name, span: self.ast[declaration].span }]
            }
        };
        for name in names {
            self.add_export(name)?;
            self.exports.locals.push(name);
        }
        Ok(StatementKind::ExportDeclaration(declaration))
    }
}
